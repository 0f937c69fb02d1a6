#include "project/project.h"
#include "support/files.h"
#include "support/text.h"

namespace cambrian::project {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kProjectFile = "project.yaml";

bool names_project(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".yaml" || extension == ".yml" || fs::is_directory(path);
}

fs::path nearest_project_file() {
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (fs::exists(folder / kProjectFile)) return fs::proximate(folder / kProjectFile);
    if (folder == folder.parent_path()) break;
  }
  throw JobError("there is no project.yaml here or above; name a project or some .cam files");
}

}  // namespace

Project find_project(const std::vector<std::string>& inputs, Sources& sources,
                     Diagnostics& diagnostics) {
  if (inputs.empty()) return read_project(nearest_project_file(), sources, diagnostics);
  const fs::path first = inputs[0];
  if (inputs.size() == 1 && names_project(first)) {
    return read_project(fs::is_directory(first) ? first / kProjectFile : first, sources,
                        diagnostics);
  }
  Project project{.main_file = first};
  project.settings.name = first.stem().string();
  for (const std::string& input : inputs) {
    if (names_project(input))
      throw JobError(fmt::format("{} is a project, so it must be the only input", input));
    project.sources.push_back({.path = input});
  }
  return project;
}

}  // namespace cambrian::project
