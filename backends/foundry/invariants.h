#pragma once

#include "foundry/suite.h"

namespace cambrian::foundry {

/// Writes an invariant that runs its script, as a plain test.
void write_script(Suite& suite, const Entry& entry);

/// The file in which Foundry searches the traces of an invariant. `name` is that of its contract.
OutputFile campaign_file(const solidity::Program& program, const Entry& entry,
                         const std::string& name, Audience audience);

}  // namespace cambrian::foundry
