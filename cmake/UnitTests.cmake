find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 is not installed, so there is no unit_tests target")
  return()
endif()

if(TARGET Catch2::Catch2WithMain)
  add_library(dep_catch INTERFACE)
  target_link_libraries(dep_catch INTERFACE Catch2::Catch2WithMain)
else()
  file(CONFIGURE OUTPUT deps/catch.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  rch_compiled_dependency(catch "${PROJECT_BINARY_DIR}/deps/catch.cpp" -O0)
  target_link_libraries(dep_catch PUBLIC Catch2::Catch2)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS tests/unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE rch_installer dep_catch)
target_compile_definitions(unit_tests PRIVATE RCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising Catch2's macros takes far longer than running them.
target_compile_options(unit_tests PRIVATE -O0)

enable_testing()
add_test(NAME unit_tests COMMAND unit_tests)
