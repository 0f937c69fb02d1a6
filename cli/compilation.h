#pragma once

#include <optional>

#include "cli/options.h"
#include "strength/coverage.h"
#include "strength/distribution.h"

namespace cambrian::cli {

struct Compilation {
  Sources sources;
  Diagnostics diagnostics;
  project::Project project;
  std::optional<project::Target> target;  ///< Empty where no backend is involved.
  ir::Module ir;                          ///< Complete only if there is no error.

  std::optional<checked::Program> unlowered;  ///< Kept for planting mutants.
  std::optional<strength::Tally> tally;       ///< Present if `ir` has probes.
  strength::Probes probes;

  /// In source order, less the warnings that are allowed.
  [[nodiscard]] std::vector<Diagnostic> shown_diagnostics() const;
};

enum class Purpose : std::uint8_t { check, build, test, mutate };

/// Finds, reads, checks and lowers the program. Throws a JobError if a file cannot be read.
void compile(const Options& options, Purpose purpose, Compilation& out);

}  // namespace cambrian::cli
