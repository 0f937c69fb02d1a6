cambrian_folder(readers USES cli HIDES foundry lean nlohmann_json::nlohmann_json)
target_compile_definitions(readers PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

# Only `./dev fuzz` builds this, with Clang.
add_executable(cambrian_fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(cambrian_fuzz PRIVATE readers)
target_link_options(cambrian_fuzz PRIVATE -fsanitize=fuzzer)
cambrian_warnings(cambrian_fuzz)
