#pragma once

#include "check/expressions.h"

/// The functions of `std::` and `evm::`, and `hashOf`.
namespace cambrian::check {

/// A call of one of them, whose name is its whole path.
struct BuiltinCall {
  ExprChecker& checker;
  ast::Name callee;
  const ast::Exprs& given;
  Span span;
  Hint slot;

  [[nodiscard]] std::string_view last_name() const {
    return callee.text.substr(callee.text.rfind(':') + 1);
  }
  /// Reports an error unless there are this many arguments.
  [[nodiscard]] bool has_arguments(std::size_t count) const;
  /// An argument of any unsigned type, as a `U256`.
  [[nodiscard]] ExprId unsigned_argument(std::size_t position) const;
};

std::span<const std::string_view> builtin_paths();
/// The path must be one of those, or `hashOf`.
ExprId check_builtin(const BuiltinCall& call);

// std_math.cpp
ExprId check_math(const BuiltinCall& call);
// std_format.cpp
ExprId check_format(const BuiltinCall& call);

}  // namespace cambrian::check
