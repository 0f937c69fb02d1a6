#pragma once

#include "foundry/suite.h"

namespace cambrian::foundry {

/// The test contract of one entity, with all but the invariants that Foundry is to search.
OutputFile harness_file(const solidity::Program& program, ir::EntityId subject,
                        const std::vector<Entry>& entries, const Settings& settings);

}  // namespace cambrian::foundry
