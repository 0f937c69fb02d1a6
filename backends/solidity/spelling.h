#pragma once

#include <string>
#include <string_view>

#include "ir/module.h"

/// How values and users' text are written in Solidity.
namespace cambrian::solidity {

/// A string literal that holds exactly these bytes.
std::string quote(std::string_view text);
/// Text that is safe after `//` or `///`: it stays on its line and means nothing to any tool.
std::string comment(std::string_view text);
std::string address_literal(const Word& address);
std::string integer_type(IntType number);
/// The type as it appears in a function's signature.
std::string abi_type(const ir::Module& ir, ir::TypeId type);

}  // namespace cambrian::solidity
