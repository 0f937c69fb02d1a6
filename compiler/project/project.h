#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "project/allowances.h"
#include "support/settings.h"

namespace cambrian::project {

inline constexpr std::size_t kMostSourceMebibytes = 32;

enum class Target : std::uint8_t { evm, lean };

/// A path from the project file, and where it stands there.
struct ListedPath {
  std::string path;
  std::optional<Span> span;
};

struct Project {
  std::filesystem::path main_file;  ///< The project file or, without one, the first source.
  bool has_file = false;
  Target target = Target::evm;
  std::filesystem::path output_dir = "build";
  std::vector<ListedPath> sources;  ///< These can be opened as they are.
  std::vector<ListedPath> imports;
  std::vector<std::filesystem::path> library_paths;
  /// Where the file says `deterministic_addresses: false`.
  std::optional<Span> arbitrary_addresses;
  Settings settings;
  std::vector<Allowance> allowances;  ///< Loading the sources adds theirs.
  std::vector<FileId> loaded;         ///< The sources and their imports, once they are loaded.

  [[nodiscard]] std::filesystem::path root() const { return main_file.parent_path(); }
};

/// Reads a project file. Throws a JobError if it cannot be opened.
Project read_project(const std::filesystem::path& file, Sources& sources, Diagnostics& diagnostics);

/// The project that the command line names: source files, a folder, a YAML file or, with nothing,
/// the nearest project.yaml. Throws a JobError if there is none.
Project find_project(const std::vector<std::string>& inputs, Sources& sources,
                     Diagnostics& diagnostics);

}  // namespace cambrian::project
