add_executable(bare_parse bare_parse.cpp)
target_link_libraries(bare_parse PRIVATE syntax grammar)
cambrian_warnings(bare_parse)

add_executable(cambrian_bench bench.cpp gas.cpp goals.cpp measure.cpp mutants.cpp prove.cpp search.cpp)
target_link_libraries(cambrian_bench PRIVATE testing)
target_compile_definitions(cambrian_bench PRIVATE BARE_PARSE_BINARY="$<TARGET_FILE:bare_parse>")
add_dependencies(cambrian_bench cambrian bare_parse)
cambrian_warnings(cambrian_bench)
