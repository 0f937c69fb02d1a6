#pragma once

#include "check/program.h"
#include "support/diagnostics.h"
#include "syntax/ast.h"

namespace cambrian::check {

struct Options {
  bool has_project_file = false;
  bool targets_foundry = false;
  bool fail_on_revert = false;  ///< The project's setting for all invariants.
};

/// Resolves names and types and reports every diagnostic. After an error, discard the result.
checked::Program check(const ast::Program& program, const Sources& sources, Options options,
                       Diagnostics& diagnostics);

}  // namespace cambrian::check
