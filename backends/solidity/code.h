#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace cambrian::solidity {

/// How loosely an expression binds, tightest first.
enum class Binding : std::uint8_t {
  atom,
  prefix,
  product,
  sum,
  comparison,
  conjunction,
  disjunction,
  loosest
};

/// A Solidity expression.
struct Code {
  std::string text;
  Binding binding = Binding::atom;
  /// Solidity sees a literal or a narrower type than the core does.
  bool is_loose = false;
  /// An upper bound on the stack slots above a variable when this expression reads it.
  unsigned depth = 1;

  /// The text, in parentheses if it binds more loosely than `limit`.
  [[nodiscard]] std::string within(Binding limit) const {
    return binding <= limit ? text : fmt::format("({})", text);
  }
  /// `this.name`.
  [[nodiscard]] Code dot(std::string_view name) const;
  /// `this[key]`.
  [[nodiscard]] Code at(const Code& key) const;
  /// `type(this)`.
  [[nodiscard]] Code as(std::string_view type) const;
};
using Codes = std::vector<Code>;

std::vector<std::string> texts(const Codes& codes);
Codes with_first(Code first, const Codes& rest);
/// `name(arguments)`.
Code call(std::string_view name, const Codes& arguments);
/// A struct from its fields, which are named if `names` is not empty.
Code construct(std::string_view type, const Codes& fields,
               const std::vector<std::string>& names = {});
Code comparison(const Code& left, std::string_view relation, const Code& right);

}  // namespace cambrian::solidity
