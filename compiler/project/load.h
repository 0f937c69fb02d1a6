#pragma once

#include "project/project.h"
#include "syntax/ast.h"

namespace cambrian::project {

/// Parses the project's sources and all that they import, each file once. Throws a JobError if a
/// file cannot be read.
ast::Program load_program(Project& project, Sources& sources, Diagnostics& diagnostics);

}  // namespace cambrian::project
