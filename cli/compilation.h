#pragma once

#include <optional>

#include "cli/options.h"
#include "ir/module.h"

namespace cambrian::cli {

struct Compilation {
  Sources sources;
  Diagnostics diagnostics;
  project::Project project;
  std::optional<project::Target> target;  ///< Empty where no backend is involved.
  ir::Module ir;                          ///< Complete only if there is no error.
};

enum class Purpose : std::uint8_t { check, build, test };

/// Finds, reads, checks and lowers the program. Throws a JobError if a file cannot be read.
void compile(const Options& options, Purpose purpose, Compilation& out);

}  // namespace cambrian::cli
