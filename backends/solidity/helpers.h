#pragma once

#include "solidity/unit.h"

/// Free functions for what Solidity lacks. Each call adds its function to the file, once, and
/// returns the name.
namespace cambrian::solidity {

/// `+%`, `-%` or `*%` at a type.
std::string wrapping_helper(Unit& unit, ir::Op op, IntType number);
/// Converts any integer of `from`'s signedness to `to`, or panics.
std::string narrowing_helper(Unit& unit, IntType from, IntType to);
/// Reverts with the given bytes.
std::string revert_helper(Unit& unit);
/// Logs the given data and topics.
std::string log_helper(Unit& unit, std::size_t topics);

/// An operation on a map that is held in memory. Such a map is never changed in place. The
/// function for `map_only` takes no keys: it tells whether every entry reads the default.
std::string map_helper(Unit& unit, ir::Op op, ir::TypeId map);
/// A map to `bytes` and back, a level at a time.
std::string packing_helper(Unit& unit, ir::TypeId map);
std::string unpacking_helper(Unit& unit, ir::TypeId map);

}  // namespace cambrian::solidity
