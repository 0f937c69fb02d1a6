#pragma once

#include "solidity/code.h"
#include "solidity/unit.h"

/// ABI encoding and decoding at any type. solc's own coder runs out of stack on long lists and on
/// deep types, and then these go through a struct, or part by part.
namespace cambrian::solidity {

/// More arguments than this go into a struct, because the EVM reaches only 16 slots of its stack.
inline constexpr std::size_t kMostArguments = 8;

/// Whether solc can take a value of the type apart, or copy it, in one piece.
bool is_shallow(const ir::Module& ir, ir::TypeId type);
/// Whether solc can decode these as the parameters of a function, or encode them as its results.
bool solc_can_decode(const ir::Module& ir, const std::vector<ir::TypeId>& types);
bool solc_can_encode(const ir::Module& ir, const std::vector<ir::TypeId>& types);

/// Values that the ABI lists side by side, and that Solidity holds in one struct.
struct Row {
  std::string type;
  std::vector<std::string> fields;
  std::vector<ir::TypeId> parts;  ///< A tag counts as a `u8`.
  std::string tag;                ///< The type of the first field, if that is a tag.
};
Row row_of(Unit& unit, ir::TypeId structure);
/// The struct that carries the arguments of a function, an event or an error.
Row row_of(Unit& unit, const std::string& callee, const std::vector<ir::Local>& parameters);
/// The types of `row_of`.
std::vector<ir::TypeId> spread_types(const ir::Type& structure);

Code encoded(Unit& unit, const Row& row, const Code& value);
Code encoded(Unit& unit, const std::string& callee, const std::vector<ir::Local>& parameters,
             const Codes& arguments);
/// Malformed data reverts, with none of its own.
Code decoded(Unit& unit, const Row& row, const Code& data);
Code decoded(Unit& unit, ir::TypeId type, const Code& data);

/// A value that has just been decoded, with the fields of inactive variants reset in place.
Code normalized(Unit& unit, ir::TypeId type, const Code& value);
/// The topic of an indexed parameter.
Code topic(Unit& unit, ir::TypeId type, const Code& value);

}  // namespace cambrian::solidity
