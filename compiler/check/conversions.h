#pragma once

#include "check/context.h"

/// How an expression gets from the type that it has, if any, to the type that it needs.
namespace cambrian::check {

/// A position with a declared type, and the code for a value that does not fit it.
struct Slot {
  TypeId type;
  Code code;
};

/// The value of a literal or a named constant of an integer type, or of none yet.
std::optional<Exact> integer_constant(Context& c, ExprId id);
ExprId untyped_constant(Context& c, const Exact& value, Span span);
/// Whether it has no type yet and reads nothing, so that each use can be typed on its own.
bool is_untyped_constant(const Context& c, ExprId id);

ExprId coerce(Context& c, ExprId value, Slot slot);
ExprId cast(Context& c, ExprId value, TypeId target, Span span);
/// Gives an untyped expression the type that it has when nothing around it decides.
ExprId with_default_type(Context& c, ExprId value);

/// Brings operands or branches to one type, and returns it. It is untyped if they all are.
TypeId unify(Context& c, ir::Exprs& values, Span span);

}  // namespace cambrian::check
