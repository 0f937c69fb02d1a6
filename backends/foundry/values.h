#pragma once

#include "solidity/body.h"

/// Showing and comparing values in a harness. Each adds the helpers that it needs.
namespace cambrian::foundry {

/// A string that holds the value as `ir::format_value` writes it.
solidity::Code shown(solidity::Unit& unit, ir::TypeId type, const solidity::Code& value);
/// A string such as `name(1, "a")`.
solidity::Code shown_list(solidity::Body& body, const std::string& name,
                          const std::vector<ir::Local>& parameters, const solidity::Codes& values);
/// A function of (actual, expected, step) that fails the case unless the comparison holds.
std::string comparison_helper(solidity::Unit& unit, ir::Op op, ir::TypeId type);

}  // namespace cambrian::foundry
