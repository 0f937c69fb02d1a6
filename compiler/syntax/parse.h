#pragma once

#include "support/diagnostics.h"
#include "syntax/ast.h"

namespace cambrian::syntax {

/// Adds the declarations of `file` to `program`, which is incomplete if an error is reported.
void parse(const Sources& sources, FileId file, ast::Program& program, Diagnostics& diagnostics);

}  // namespace cambrian::syntax
