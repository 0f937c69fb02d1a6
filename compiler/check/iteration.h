#pragma once

#include "check/chain.h"

namespace cambrian::check {

/// Any method call, since only its receiver tells whether it is a step of an iterator.
ExprId check_method_call(ExprChecker& checker, const ast::MethodCall& e, Span span, Hint slot);
ExprId check_for(ExprChecker& checker, const ast::For& e, Span span, Hint slot);

/// What a `for` goes through. Empty after an error.
std::optional<Chain> check_source(ExprChecker& checker, const ast::Expr* source);
/// The elements of a source as a `Vec` of the slot's type.
ExprId check_list(ExprChecker& checker, const ast::Expr* source, Slot element);

/// Whether the name is that of a step that no function from `using` may replace.
bool is_iterator_method(const ir::Type& type, std::string_view name);

}  // namespace cambrian::check
