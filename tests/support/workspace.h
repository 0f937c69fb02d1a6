#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "cli/compilation.h"
#include "cli/process.h"
#include "support/files.h"

namespace cambrian::testing {

/// A path in the repository.
std::filesystem::path repository(const std::filesystem::path& relative);
/// The files under a folder of the repository that have this extension, in order.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& relative,
                                            std::string_view extension);
std::string cambrian_binary();

using Environment = std::map<std::string, std::string>;

/// A temporary folder in which to run cambrian as a user would.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace(Workspace&&) = delete;
  Workspace& operator=(Workspace&&) = delete;
  ~Workspace();

  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& relative) const {
    return root_ / relative;
  }
  void write(const std::filesystem::path& relative, std::string_view text) const;
  [[nodiscard]] std::string read(const std::filesystem::path& relative) const;
  /// Copies in a file, or the files of a folder apart from its output.
  void copy(const std::filesystem::path& source) const;
  /// Writes an executable shell script.
  void write_script(const std::filesystem::path& relative, std::string_view body) const;

  [[nodiscard]] cli::Finished cambrian(std::vector<std::string> arguments,
                                       const Environment& environment = {}) const;
  /// Runs cambrian with `--format json`. Its exit status is added as `exit`.
  [[nodiscard]] nlohmann::json json(std::vector<std::string> arguments,
                                    const Environment& environment = {}) const;
  /// Runs another program in a folder of the workspace.
  [[nodiscard]] cli::Finished run(const std::vector<std::string>& command,
                                  const std::filesystem::path& folder = ".") const;

 private:
  std::filesystem::path root_;
};

/// Compiles in this process. Throws if there are errors.
void compile_or_throw(const cli::Options& options, cli::Compilation& out);
/// The same for one source.
void compile_source(std::string_view source, cli::Compilation& out);

/// The result with this title. Throws if there is none.
nlohmann::json result_titled(const nlohmann::json& report, std::string_view title);

/// Compares text with a golden file, and gives what the file holds. With CAMBRIAN_UPDATE_GOLDENS
/// set, it rewrites the file first.
std::string golden(const std::filesystem::path& file, std::string_view actual);

}  // namespace cambrian::testing
