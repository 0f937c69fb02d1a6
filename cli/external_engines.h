#pragma once

#include <vector>

#include "cli/compilation.h"
#include "ir/verdict.h"

/// Running the module's tests under another tool, in a scratch project under the output folder.
/// If the tool is missing, crashes or cannot compile the project, each verdict is an error.
namespace cambrian::cli {

std::vector<ir::Verdict> run_on_forge(const Compilation& compilation, const Options& options);
std::vector<ir::Verdict> run_on_lean(const Compilation& compilation);

}  // namespace cambrian::cli
