find_package(CLI11 CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)

cambrian_folder(cli USES ir project search strength HIDES lower foundry lean nlohmann_json::nlohmann_json reproc++)
cambrian_embed(cli cli/page.css)

add_executable(cambrian main.cpp)
target_link_libraries(cambrian PRIVATE cli CLI11::CLI11)
target_compile_definitions(cambrian PRIVATE CAMBRIAN_VERSION="${PROJECT_VERSION}")
cambrian_warnings(cambrian)
