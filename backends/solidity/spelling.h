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
/// The text with `_` for each character that a name cannot hold.
std::string identifier(std::string_view text);
std::string address_literal(const Word& address);
std::string integer_type(IntType number);

/// Whether Solidity holds it in a struct that the language does not name.
bool is_anonymous(const ir::Type& type);
/// It is equal for two types exactly if they are one type in Solidity.
std::string type_key(const ir::Module& ir, ir::TypeId id);
/// The type as part of a name, such as `Option_uint32`.
std::string type_label(const ir::Module& ir, ir::TypeId id);
std::string field_name(const ir::Module& ir, ir::TypeId structure, std::size_t field);

}  // namespace cambrian::solidity
