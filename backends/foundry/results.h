#pragma once

#include <string_view>

#include "foundry/project.h"
#include "ir/verdict.h"

namespace cambrian::foundry {

/// Reads the output of `forge test --json`: a verdict for each test of the module. Only a failure
/// that a harness itself reports is a counterexample. Empty if the text is not such output.
std::optional<std::vector<ir::Verdict>> read_results(std::string_view output, const ir::Module& ir,
                                                     const Sources& sources,
                                                     const std::vector<TestName>& names);

}  // namespace cambrian::foundry
