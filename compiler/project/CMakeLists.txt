find_path(YAML_INCLUDE_DIR yaml-cpp/yaml.h REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)

cambrian_folder(project USES syntax HIDES ${YAML_LIBRARY})
target_include_directories(project SYSTEM PRIVATE ${YAML_INCLUDE_DIR})
