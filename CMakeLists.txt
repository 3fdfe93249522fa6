cmake_minimum_required(VERSION 3.21...3.25)
project(repo-context-hooks VERSION 2.1.0 LANGUAGES C CXX)

option(RCH_WERROR "Treat compiler warnings as errors" $ENV{RCH_WERROR})
option(RCH_BUILD_TESTS "Build the unit tests if Catch2 is installed" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Registry.cmake)
include(cmake/Modules.cmake)

# The header-only core.
rch_module(base     FOLDERS shared/base     LIBRARIES fmt md4c simdjson toml utf8proc xxhash)
rch_module(os       FOLDERS shared/os shared/os/* USES base LIBRARIES system)
rch_module(extract  FOLDERS shared/extract  USES base)
rch_module(secrets  FOLDERS shared/secrets  USES base os)
rch_module(project  FOLDERS shared/project  USES base os secrets)
rch_module(session  FOLDERS shared/session  USES base os extract project)
rch_module(entries  FOLDERS shared/entries  USES base extract project session)
rch_module(brief    FOLDERS shared/brief    USES base project session entries)
rch_module(mail     FOLDERS shared/mail     USES base os project brief)
rch_module(loop     FOLDERS shared/loop     USES base os project session entries brief mail)
set(core base os extract secrets project session entries brief mail loop)

# What runs inside a host's session.
rch_module(platforms FOLDERS platforms ${rch_host_folders} USES ${core})
rch_module(hooks     FOLDERS hooks hooks/main              USES ${core} platforms)

# The command.
rch_module(support   FOLDERS support            USES ${core} LIBRARIES dtl mbedtls sqlite)
set(common ${core} platforms support)
rch_module(plans     FOLDERS platforms/install platforms/*/install USES ${common} LIBRARIES sqlite utf8proc libzstd)
rch_module(memory    FOLDERS memory memory/*    USES ${common} LIBRARIES sqlite utf8proc)
rch_module(team      FOLDERS team               USES ${common} memory)
rch_module(recall    FOLDERS recall             USES ${common} plans memory)
rch_module(sync      FOLDERS sync               USES ${common} memory recall)
rch_module(mcp       FOLDERS mcp mcp/tools      USES ${common} memory team recall LIBRARIES httplib yaml-cpp)
rch_module(reports   FOLDERS reports reports/*  USES ${core} support plans memory)
rch_module(installer FOLDERS installer installer/config USES ${core} support plans)
rch_module(cli       FOLDERS cli cli/*          USES ${common} plans memory team recall sync mcp reports installer
           LIBRARIES cli11)

rch_check_boundaries()
rch_gather_headers()
rch_embed_templates(rch_support)
target_compile_definitions(rch_support PUBLIC RCH_VERSION="${PROJECT_VERSION}")
# cpp-httplib is as large as the rest of its module, and seldom needs compiling again.
set_source_files_properties(mcp/http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Everything that is installed. The build tree has the layout of an installed one, so it can be run in place.
add_custom_target(programs)
add_dependencies(programs boundaries)

install(SCRIPT cmake/InstallFile.cmake)
function(rch_install source destination mode)
  install(CODE "rch_install_file([==[${source}]==] ${destination} ${mode})")
endfunction()

function(rch_add_program name folder source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  target_link_libraries(${name} PRIVATE rch_lean rch_static)
  add_dependencies(programs ${name})
  rch_install("$<TARGET_FILE:${name}>" ${folder}/${name}${CMAKE_EXECUTABLE_SUFFIX} 755)
endfunction()

rch_add_program(repo-context-hooks bin cli/main.cpp)
target_link_libraries(repo-context-hooks PRIVATE rch_cli)

foreach(hook session-start pre-compact stop session-end prompt)
  string(REPLACE "-" "_" stem ${hook})
  rch_add_program(${hook} libexec/repo-context-hooks hooks/main/${stem}.cpp)
  target_link_libraries(${hook} PRIVATE rch_hooks)
endforeach()

set(completions "${PROJECT_SOURCE_DIR}/cli/completion/templates/completions")
if(NOT WIN32)
  rch_install("${completions}.bash" share/bash-completion/completions/repo-context-hooks 644)
  rch_install("${completions}.zsh" share/zsh/site-functions/_repo-context-hooks 644)
  rch_install("${completions}.fish" share/fish/vendor_completions.d/repo-context-hooks.fish 644)
  rch_install("${PROJECT_SOURCE_DIR}/packaging/aliases.sh" share/repo-context-hooks/aliases.sh 755)
endif()
include(cmake/Package.cmake)

if(RCH_BUILD_TESTS)
  include(cmake/UnitTests.cmake)
  include(cmake/Benchmark.cmake)
endif()
include(cmake/Fuzz.cmake)
