#pragma once

#include <string_view>
#include <vector>

#include "ir/verdict.h"

namespace cambrian::lean {

/// Reads what the runner printed: a verdict for each test of the module. A fuzz instance is
/// skipped, and a concrete test without a line of its own is an error.
std::vector<ir::Verdict> read_results(std::string_view output, const ir::Module& ir);

}  // namespace cambrian::lean
