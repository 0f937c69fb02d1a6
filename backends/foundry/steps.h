#pragma once

#include "foundry/subject.h"

namespace cambrian::foundry {

/// The parameter that Foundry draws for an input.
solidity::Variable fuzz_parameter(solidity::Unit& unit, ir::LocalId input);

/// Writes the steps of a test, whose function has a parameter for each input.
void write_steps(solidity::Body& body, Subject& subject, const ir::Test& test,
                 const solidity::Codes& parameters);

}  // namespace cambrian::foundry
