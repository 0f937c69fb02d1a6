find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(bench)
add_subdirectory(fuzz)
# These take far longer to optimise than to run. With -O0 the shared precompiled header would not fit.
foreach(target testing cambrian_bench)
  target_compile_options(${target} PRIVATE -Og)
endforeach()

# Each folder is one program of tests.
function(cambrian_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  # GoogleTest comes first, and so do its headers: see tools/gtest.yml.
  target_link_libraries(${name}_tests PRIVATE GTest::gmock_main testing ${ARGN})
  # It needs the newer libstdc++ that lies beside it, which the linker does not look at.
  target_link_options(${name}_tests PRIVATE LINKER:--allow-shlib-undefined)
  cambrian_warnings(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_precompile_headers(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h
                            <gmock/gmock.h> <nlohmann/json.hpp>)
  add_dependencies(${name}_tests cambrian)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
endfunction()

cambrian_tests(unit syntax grammar search lower readers)
cambrian_tests(end_to_end lean)
