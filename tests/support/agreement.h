#pragma once

#include <span>

#include "testing/random_program.h"
#include "testing/workspace.h"

namespace cambrian::testing {

/// Runs generated programs on the built-in engine and on others. It keeps the tools' folders warm.
class Agreement {
 public:
  explicit Agreement(std::vector<cli::Engine> others) : others_(std::move(others)) {}

  /// Describes each case on which the engines differ. The programs go to each tool as one.
  std::vector<std::string> differences(std::span<const RandomProgram> programs, bool optimizes);

  /// What the built-in engine said of each case so far.
  [[nodiscard]] const std::vector<std::string>& outcomes() const { return outcomes_; }

 private:
  std::vector<cli::Engine> others_;
  Workspace workspace_;
  std::vector<std::string> outcomes_;
};

}  // namespace cambrian::testing
