#pragma once

#include "solidity/body.h"

/// Showing, comparing and drawing values in a harness. Each adds the helpers that it needs.
namespace cambrian::foundry {

using solidity::Code;

/// A string that holds the value as Cambrian writes it.
Code shown(solidity::Unit& unit, ir::TypeId type, const Code& value);
/// A function of (actual, expected, step) that fails the case unless the comparison holds.
std::string comparison_helper(solidity::Unit& unit, ir::Op op, ir::TypeId type);
/// A function that builds a map from `Dice`.
std::string draw_helper(solidity::Unit& unit, ir::TypeId map);
/// Makes a value of a word type from any `uint256`.
std::string from_word(solidity::Unit& unit, ir::TypeId type, const std::string& word);

}  // namespace cambrian::foundry
