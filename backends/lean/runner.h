#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/verdict.h"

/// Evaluating the concrete tests of a module in its Lean model.
namespace cambrian::lean {

/// One Lean file, which imports only the prelude and prints a line for each concrete test.
std::string generate_runner(const ir::Module& ir, const Sources& sources);

/// Reads what the runner printed: a verdict for each test of the module. A fuzz instance is
/// skipped, and a concrete test without a line of its own is an error.
std::vector<ir::Verdict> read_results(std::string_view output, const ir::Module& ir);

}  // namespace cambrian::lean
