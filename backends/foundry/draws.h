#pragma once

#include "solidity/body.h"

/// From what Foundry draws to the value of an input.
namespace cambrian::foundry {

/// The parameter that Foundry draws for each input of the steps, in the order of `inputs`.
std::vector<solidity::Variable> fuzz_parameters(solidity::Unit& unit, const ir::Steps& steps,
                                                const std::vector<ir::Input>& inputs);

/// Writes what makes the input's value from its parameter, and returns how to read it.
solidity::Code write_draw(solidity::Body& body, const ir::Draw& draw,
                          const solidity::Code& parameter);

}  // namespace cambrian::foundry
