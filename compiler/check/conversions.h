#pragma once

#include "check/context.h"

/// How an expression gets from the type that it has, if any, to the type that it needs.
namespace cambrian::check {

/// A position with a declared type, and the code for a value that does not fit it.
struct Slot {
  TypeId type;
  Code code;

  [[nodiscard]] Slot of(TypeId part) const { return {.type = part, .code = code}; }
};

// conversions.cpp

/// The value of a literal or a named constant of an integer type, or of none yet.
std::optional<Exact> integer_constant(Context& c, ExprId id);
ExprId untyped_constant(Context& c, const Exact& value, Span span);
/// Whether it has no type yet and reads nothing, so that each use can be typed on its own.
bool is_untyped_constant(const Context& c, ExprId id);

/// Whether it is `{}` or `array()` with things put into it, and so may still take another type.
bool is_built_from_empty(const ir::Module& ir, ExprId id);
/// Whether a slot converts any value of the one type to the other.
bool converts_in_slot(const Context& c, TypeId from, TypeId to);
ExprId coerce(Context& c, ExprId value, Slot slot);
ExprId cast(Context& c, ExprId value, TypeId target, Span span);
/// The structure in a box, and any other value as it is.
ExprId unbox(Context& c, ExprId value);

// unification.cpp

/// Gives an untyped expression the type that it has when nothing around it decides.
ExprId with_default_type(Context& c, ExprId value);
/// The type in which two meet, if there is one. Either may be partly untyped.
std::optional<TypeId> common_type(Context& c, TypeId a, TypeId b);
/// Brings operands or branches to one type, and returns it. It is untyped if they all are.
TypeId unify(Context& c, ir::Exprs& values, Span span);
/// The same, but all take one default if need be.
TypeId unify_fully(Context& c, ir::Exprs& values, Span span);

}  // namespace cambrian::check
