find_package(CLI11 CONFIG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)

cambrian_folder(cli USES ir project search strength HIDES lower foundry lean nlohmann_json::nlohmann_json reproc++
                CLI11::CLI11)
target_compile_definitions(cli PRIVATE CAMBRIAN_VERSION="${PROJECT_VERSION}")
foreach(file cli/page.css cli/template/project.yaml cli/template/Jar.cam cli/template/Jar.test.cam
             cli/template/gitignore cli/template/workflow.yml docs/diagnostics.md docs/mistakes.md)
  cambrian_embed(cli ${file})
endforeach()

add_executable(cambrian main.cpp)
target_link_libraries(cambrian PRIVATE cli)
cambrian_warnings(cambrian)
