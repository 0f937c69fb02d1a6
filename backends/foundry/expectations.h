#pragma once

#include "solidity/body.h"

/// The steps that judge. `label` is the string that names the step in a failure.
namespace cambrian::foundry {

void write_expect(solidity::Body& body, const ir::Expect& expected, const solidity::Code& label);
/// The last parameter but one is what the harness kept of the call.
void write_expect(solidity::Body& body, const ir::ExpectRevert& expected,
                  const solidity::Code& outcome, const solidity::Code& label);
void write_expect(solidity::Body& body, const ir::ExpectLogs& expected, const solidity::Code& logs,
                  const solidity::Code& label);
void write_expect(solidity::Body& body, const ir::ExpectEffects& expected,
                  const solidity::Code& effects, const solidity::Code& label);

}  // namespace cambrian::foundry
