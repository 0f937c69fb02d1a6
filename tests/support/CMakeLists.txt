cambrian_folder(testing USES cli nlohmann_json::nlohmann_json)
target_compile_definitions(testing PRIVATE CAMBRIAN_BINARY="$<TARGET_FILE:cambrian>"
                                           CAMBRIAN_ROOT="${PROJECT_SOURCE_DIR}")
