#pragma once

#include "cli/process.h"
#include "lean/prelude.h"
#include "support/settings.h"

namespace cambrian::cli {

/// The `lean` on PATH, with the prelude compiled for it.
class LeanTool {
 public:
  /// Compiles the prelude into the user's cache folder, unless an earlier run did. Throws a
  /// JobError if Lean is missing or fails.
  LeanTool(const LeanSettings& settings, lean::Prelude kind);

  /// The command line for `lean` with these arguments.
  static std::vector<std::string> command(const std::vector<std::string>& arguments);
  /// What lets Lean find the prelude, and the compiled modules of the folder that it runs in.
  [[nodiscard]] const std::map<std::string, std::string>& environment() const {
    return environment_;
  }
  /// Throws a JobError with Lean's messages if it fails.
  [[nodiscard]] std::string run(const std::vector<std::string>& arguments,
                                const std::filesystem::path& folder) const;
  /// Compiles `NAME.lean` to `NAME.olean`, or throws like `run`.
  void compile(const std::string& path, const std::filesystem::path& folder) const;

  /// It changes whenever Lean or the prelude does.
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

 private:
  std::map<std::string, std::string> environment_;
  std::string fingerprint_;
};

}  // namespace cambrian::cli
