#pragma once

#include "solidity/code.h"
#include "solidity/unit.h"

/// Free functions for what Solidity lacks. Each call adds its function to the file, once, and
/// returns the name.
namespace cambrian::solidity {

// helpers.cpp

/// Adds one overload of a function. In its text `$name` is its own name, and any other `$word` is a
/// variable, which gets a name that hides nothing.
std::string add_helper(Unit& unit, const std::string& name, const std::string& overload,
                       const std::function<void(Writer&)>& write);
/// The same under a name that is still to be claimed.
std::string helper(Unit& unit, const std::string& wish, const std::string& overload,
                   const std::function<void(Writer&)>& write);
/// The same from a template, in which these words stand for other text.
using Fills = std::vector<std::pair<std::string_view, std::string>>;
std::string helper(Unit& unit, const std::string& wish, const std::string& overload,
                   std::string_view text, const Fills& fills = {});
/// A function that no parameter tells from its kin, so that its name has the type's label.
std::string labelled_helper(Unit& unit, std::string_view verb, ir::TypeId type,
                            const std::function<void(Writer&)>& write);

/// Reverts with the given bytes.
std::string revert_helper(Unit& unit);
std::string panic_helper(Unit& unit, Panic panic);
/// Logs the given data and topics.
std::string log_helper(Unit& unit, std::size_t topics);
/// Gives back an address, or reverts if it has no code.
std::string code_check_helper(Unit& unit);
/// (target, data) or (target, data, value): calls a contract, and passes its failure on.
std::string raw_call_helper(Unit& unit, bool is_static);
/// (target, value, data)
std::string transfer_helper(Unit& unit);

// number_helpers.cpp

/// `+%`, `-%` or `*%` at a type.
std::string wrapping_helper(Unit& unit, ir::Op op, IntType number);
/// Converts any integer of `from`'s signedness to `to`, or panics.
std::string narrowing_helper(Unit& unit, IntType from, IntType to);
/// `multiply_divide` or `multiply_remainder` at a type.
std::string product_helper(Unit& unit, ir::Op op, IntType number);
std::string index_check_helper(Unit& unit);

// text_helpers.cpp

std::string decimal_helper(Unit& unit, bool is_signed);
/// (text, width, with zeros): pads a number.
std::string left_pad_helper(Unit& unit);
std::string right_pad_helper(Unit& unit);
std::string parse_helper(Unit& unit, ir::TypeId option);
std::string split_helper(Unit& unit);
/// From `bytes` to `uint8[]`, or back.
std::string bytes_helper(Unit& unit, bool to_vector);

// data_helpers.cpp. No value in memory is changed once something else can see it.

/// Whether two values are equal, or differ.
Code equality(const ir::Module& ir, ir::TypeId type, const Code& a, const Code& b,
              bool is_equal = true);
/// The default of a structure or a map.
std::string default_helper(Unit& unit, ir::TypeId type);
/// The function for `map_only` takes no keys: it tells whether every entry is blank.
std::string map_helper(Unit& unit, ir::Op op, ir::TypeId map);
/// `push`, `append` or `replace`.
std::string vector_helper(Unit& unit, ir::Op op, ir::TypeId vector);
std::string unwrap_helper(Unit& unit, ir::TypeId option);
std::string update_helper(Unit& unit, ir::TypeId record, std::size_t field);
std::string boxing_helper(Unit& unit, ir::TypeId box);
std::string unboxing_helper(Unit& unit, ir::TypeId box);

}  // namespace cambrian::solidity
