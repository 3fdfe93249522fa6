# CPack runs this on the installed tree, to add what a package needs and a checkout already has.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
set(doc "${share}/doc/repo-context-hooks")

file(COPY "${CPACK_RCH_SOURCE_DIR}/README.md" "${CPACK_RCH_SOURCE_DIR}/docs" DESTINATION "${doc}" NO_SOURCE_PERMISSIONS)
configure_file("${CPACK_RCH_SOURCE_DIR}/LICENSE" "${doc}/copyright" COPYONLY NO_SOURCE_PERMISSIONS)

# The notices of all that is linked in: from its archive if it was built from one, else from the system's package.
set(libraries simdjson md4c toml fmt xxhash utf8proc cli11 dtl mbedtls libzstd yaml-cpp cpp-httplib)
set(packages  -        -    libtomlplusplus-dev libfmt-dev libxxhash-dev libutf8proc-dev libcli11-dev - libmbedtls-dev
              libzstd-dev libyaml-cpp-dev -)
set(runtime_linux libc6-dev libstdc++6)
set(runtime_windows mingw-w64-common gcc-mingw-w64-base)
string(REGEX REPLACE "-.*" "" system ${CPACK_SYSTEM_NAME})
foreach(library package IN ZIP_LISTS libraries packages)
  set(folder "${CPACK_RCH_BINARY_DIR}/deps/${library}-*")
  file(GLOB notices "${folder}/LICENSE" "${folder}/LICENSE.*" "${folder}/COPYING")
  if(NOT notices)
    file(GLOB notices "/usr/share/doc/${package}/copyright")
  endif()
  if(NOT notices)
    message(FATAL_ERROR "No licence was found for ${library}. Build it from its archive: -DRCH_SYSTEM_LIBRARIES=OFF")
  endif()
  list(SORT notices ORDER DESCENDING)
  list(GET notices 0 notice)
  configure_file("${notice}" "${doc}/licences/${library}" COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
# SQLite is in the public domain. On macOS the C and C++ libraries are the system's, and are not linked in.
foreach(package IN LISTS runtime_${system})
  if(EXISTS "/usr/share/doc/${package}/copyright")
    configure_file("/usr/share/doc/${package}/copyright" "${doc}/licences/${package}" COPYONLY NO_SOURCE_PERMISSIONS)
  else()
    message(WARNING "The package lacks the notice of ${package}, which only Debian and Ubuntu keep where we look")
  endif()
endforeach()

# The Claude Code plugin and its marketplace. Its hooks need a POSIX shell.
if(NOT system STREQUAL windows)
  execute_process(COMMAND cp -R plugin .claude-plugin "${share}/repo-context-hooks"
                  WORKING_DIRECTORY "${CPACK_RCH_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)
  # In a clone it has no version, and Claude Code goes by the commit.
  set(manifest "${share}/repo-context-hooks/plugin/.claude-plugin/plugin.json")
  file(READ "${manifest}" text)
  string(JSON text SET "${text}" version "\"${CPACK_PACKAGE_VERSION}\"")
  file(WRITE "${manifest}" "${text}\n")
endif()

if(CPACK_GENERATOR STREQUAL DEB)
  file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
endif()
