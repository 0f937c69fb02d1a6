#include "check/conversions.h"

#include "ir/walk.h"

namespace cambrian::check {
namespace {

using ir::Op;
using ir::TypeKind;

/// Whether a constant in range is a value of such a type.
bool is_numeric(TypeKind kind) {
  return kind == TypeKind::integer || kind == TypeKind::address || kind == TypeKind::fixed_bytes;
}

bool converts_in_cast(const Context& c, TypeId found, TypeId target) {
  const ir::Type& from = c.ir[found];
  const TypeKind to = c.ir[target].kind;
  return converts_in_slot(c, found, target) || (found == ir::kString && target == ir::kBytes) ||
         (from.is_word() && to == TypeKind::integer) ||
         (from.kind == TypeKind::integer && is_numeric(to));
}

ExprId mismatch(Context& c, ExprId value, Slot slot) {
  const TypeId found = c.ir.type_of(value);
  Diagnostic& error = c.diags.error(slot.code, c.ir[value].span, "expected {}, found {}",
                                    c.describe(slot.type), c.describe(found));
  const ir::Type& to = c.ir[slot.type];
  if (to.kind == TypeKind::boolean && c.kind_of(value) == TypeKind::integer) {
    error.help("compare it, as in `x != 0`");
  } else if (converts_in_cast(c, found, slot.type)) {
    error.help(fmt::format("convert it with `as {}`",
                           to.kind == TypeKind::address ? "address" : c.ir.type_name(slot.type)));
  } else if (c.kind_of(value) == TypeKind::option && to.kind != TypeKind::option) {
    error.help("take its payload with `match`, `unwrap_or` or `unwrap`");
  }
  return c.invalid();
}

ExprId typed_constant(Context& c, const Exact& constant, Span span, Slot slot) {
  const IntType number = c.ir[slot.type].number;
  if (constant.fits(number)) return c.ir.literal(slot.type, constant.word(), span);
  c.diags.error(slot.code, span, "{} does not fit in {}", constant.decimal(),
                c.describe(slot.type));
  return c.invalid();
}

/// The same node at the slot's type, with each operand brought to the type that `type_at` gives.
template <class TypeAt>
ExprId rebuild(Context& c, const ir::Expr& expr, Slot slot, const TypeAt& type_at) {
  ir::Exprs operands;
  for (const ExprId operand : expr.operands) {
    operands.push_back(coerce(c, operand, slot.of(type_at(operands.size()))));
    if (c.is_invalid(operands.back())) return operands.back();
  }
  return c.ir.add(expr.node, std::move(operands), slot.type, expr.span);
}

/// Gives a type to an untyped number and to its untyped parts.
ExprId settle_number(Context& c, ExprId id, Slot slot) {
  const ir::Expr& expr = c.ir[id];
  const TypeKind kind = c.ir[slot.type].kind;
  const bool is_arithmetic = expr.as<ir::Primitive>() != nullptr;
  if (is_arithmetic && slot.type == ir::kBytes32) {
    return coerce(c, settle_number(c, id, slot.of(ir::kU256)), slot);
  }
  if (!is_numeric(kind) || (is_arithmetic && kind != TypeKind::integer)) {
    return mismatch(c, id, slot);
  }
  if (const auto constant = integer_constant(c, id)) {
    return typed_constant(c, *constant, expr.span, slot);
  }
  return rebuild(c, expr, slot, [&](std::size_t i) {
    const TypeId own = c.ir.type_of(expr.operands[i]);
    return own == ir::kUntyped ? slot.type : own;
  });
}

/// Carries the slot's type into an expression that is built in place. Empty if it is not one.
std::optional<ExprId> reach_into(Context& c, ExprId id, Slot slot) {
  const ir::Expr& expr = c.ir[id];
  const ir::Type& from = c.ir[expr.type];
  const ir::Type& to = c.ir[slot.type];
  if (expr.as<ir::Branch>() != nullptr || expr.as<ir::Let>() != nullptr) {
    return rebuild(c, expr, slot, [&](std::size_t i) {
      return i == 0 ? c.ir.type_of(expr.operands[0]) : slot.type;
    });
  }
  const bool is_text_literal =
      expr.type == ir::kString && (expr.as<ir::Text>() != nullptr || expr.is_zero());
  if (is_text_literal && slot.type == ir::kBytes) return c.ir.convert(id, slot.type);
  if (from.kind == TypeKind::vector && slot.type == ir::kBytes) {
    const ExprId elements = coerce(c, id, slot.of(c.ir.types.vector(ir::kU8)));
    return c.is_invalid(elements) ? elements : c.ir.convert(elements, slot.type);
  }
  if (expr.is(Op::vector) && to.kind == TypeKind::vector) {
    return rebuild(c, expr, slot, [&](std::size_t /*position*/) { return to.value; });
  }
  if (from.kind == to.kind && is_built_from_empty(c.ir, id)) {
    ir::Expr built = expr;
    if (c.ir[built.operands[0]].is_zero())
      built.operands[0] = c.ir.literal(slot.type, 0, expr.span);
    std::vector<TypeId> types{slot.type};
    append(types, to.parts());
    return rebuild(c, built, slot, [&](std::size_t i) { return types[i]; });
  }
  const bool is_anonymous = from.kind == TypeKind::tuple || from.kind == TypeKind::option;
  if (expr.as<ir::Construct>() != nullptr && is_anonymous && from.kind == to.kind &&
      from.fields.size() == to.fields.size()) {
    return rebuild(c, expr, slot, [&](std::size_t i) { return to.fields[i].type; });
  }
  // An empty literal, or a fold's accumulator whose type is still being looked for.
  if (from.is_partial && common_type(c, expr.type, slot.type) == slot.type) {
    return c.ir.add(expr.node, expr.operands, slot.type, expr.span);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Exact> integer_constant(Context& c, ExprId id) {
  const ir::Type& type = c.type_of(id);
  const std::optional<Word> word = c.ir.known_word(id);
  if (!word || (type.kind != TypeKind::integer && type.kind != TypeKind::untyped_integer)) {
    return std::nullopt;
  }
  const auto folded = c.folded.find(id);
  return folded == c.folded.end() ? Exact(*word, type.number) : folded->second;
}

ExprId untyped_constant(Context& c, const Exact& value, Span span) {
  const ExprId id = c.ir.literal(ir::kUntyped, 0, span);
  c.folded.emplace(id, value);
  return id;
}

bool is_untyped_constant(const Context& c, ExprId id) {
  // Each use copies it, so a large one would let a few `let`s build a huge expression.
  constexpr std::uint32_t kLargest = 2000;
  bool is_closed = c.type_of(id).is_partial && c.ir[id].facts.size <= kLargest;
  if (!is_closed) return false;
  ir::walk(c.ir, id, [&](const ir::Expr& part) {
    is_closed =
        is_closed && (part.as<ir::Literal>() != nullptr || part.as<ir::Text>() != nullptr ||
                      part.as<ir::Construct>() != nullptr || part.as<ir::Primitive>() != nullptr);
  });
  const ir::Facts& facts = c.ir[id].facts;
  return is_closed && !facts.may_fail() && !facts.has(ir::Facts::kReadsWorld);
}

bool is_built_from_empty(const ir::Module& ir, ExprId id) {
  const ir::Expr& expr = ir[id];
  if (expr.as<ir::Let>() != nullptr) return is_built_from_empty(ir, expr.operands[1]);
  return (expr.is(Op::map_insert) || expr.is(Op::push)) &&
         (ir[expr.operands[0]].is_zero() || is_built_from_empty(ir, expr.operands[0]));
}

bool converts_in_slot(const Context& c, TypeId from, TypeId to) {
  const auto are = [&](TypeId a, TypeId b) {
    return (from == a && to == b) || (from == b && to == a);
  };
  const auto is_byte_vector = [&](TypeId type) {
    return c.ir[type].kind == TypeKind::vector && c.ir[type].value == ir::kU8;
  };
  const ir::Type& source = c.ir[from];
  const ir::Type& target = c.ir[to];
  if (source.kind == TypeKind::address && target.kind == TypeKind::address) {
    return !source.entity || !target.entity || from == to || c.ir[*target.entity].is_extern;
  }
  return from == to || (source.kind == TypeKind::integer && target.kind == TypeKind::integer) ||
         are(ir::kU256, ir::kBytes32) || (from == ir::kBytes && is_byte_vector(to)) ||
         (to == ir::kBytes && is_byte_vector(from));
}

ExprId coerce(Context& c, ExprId value, Slot slot) {
  const TypeId found = c.ir.type_of(value);
  if (found == slot.type || found == ir::kInvalid) return value;
  if (slot.type == ir::kInvalid) return c.invalid();
  if (found == ir::kUntyped) return settle_number(c, value, slot);
  const ir::Type& to = c.ir[slot.type];
  if (const auto constant = is_numeric(to.kind) ? integer_constant(c, value) : std::nullopt) {
    if (!constant->fits(to.number)) return typed_constant(c, *constant, c.ir[value].span, slot);
    return c.ir.convert(value, slot.type);
  }
  if (converts_in_slot(c, found, slot.type)) return c.ir.convert(value, slot.type);
  const std::optional<ExprId> reached =
      c.ir[found].is_word() ? std::nullopt : reach_into(c, value, slot);
  return reached ? *reached : mismatch(c, value, slot);
}

ExprId cast(Context& c, ExprId value, TypeId target, Span span) {
  if (c.is_invalid(value) || target == ir::kInvalid) return c.invalid();
  const ir::Type& to = c.ir[target];
  if (c.ir.type_of(value) == ir::kUnknown) return c.ir.literal(target, 0, span);
  const bool is_number = c.ir.type_of(value) == ir::kUntyped;
  const bool takes_target =
      is_number ? to.kind == TypeKind::integer : c.type_of(value).is_partial && !to.is_word();
  if (takes_target || (is_numeric(to.kind) && integer_constant(c, value))) {
    return coerce(c, value, {.type = target, .code = "V77"});
  }
  value = with_default_type(c, value);
  const TypeId found = c.ir.type_of(value);
  if (found == target || found == ir::kInvalid) return value;
  if (c.ir[found].kind == TypeKind::integer && to.kind == TypeKind::boolean) {
    return c.ir.primitive(Op::unequal, {value, c.ir.literal(found, 0)}, span);
  }
  if (converts_in_cast(c, found, target)) {
    return c.ir.add(ir::Primitive{Op::convert}, {value}, target, span);
  }
  c.diags.error("E21", span, "`as` cannot convert {} to {}", c.describe(found), c.describe(target));
  return c.invalid();
}

ExprId unbox(Context& c, ExprId value) {
  return c.ir.convert(value, c.ir.unboxed(c.ir.type_of(value)));
}

}  // namespace cambrian::check
