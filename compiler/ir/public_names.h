#pragma once

#include <string>
#include <string_view>

namespace cambrian::ir {

/// The name by which Solidity code knows a declaration: its own, after `_` if Solidity reserves it.
/// It is part of the language, because a route's selector depends on it.
std::string public_name(std::string_view name);

}  // namespace cambrian::ir
