#include "check/conversions.h"

#include "ir/walk.h"

namespace cambrian::check {
namespace {

using ir::TypeKind;

constexpr IntType kDefaultSigned{.bits = 128, .is_signed = true};

bool is_untyped(TypeId type) { return type == ir::kUntyped || type == ir::kUntypedMap; }

/// The constants that will take the type that `id` takes.
void add_constants(Context& c, ExprId id, std::vector<Exact>& found) {
  if (c.ir.type_of(id) != ir::kUntyped) return;
  if (const auto constant = integer_constant(c, id)) found.push_back(*constant);
  for (const ExprId operand : c.ir[id].operands) add_constants(c, operand, found);
}

std::vector<Exact> constants_in(Context& c, const ir::Exprs& values) {
  std::vector<Exact> found;
  for (const ExprId value : values) add_constants(c, value, found);
  return found;
}

ExprId mismatch(Context& c, ExprId value, Slot slot) {
  const TypeId found = c.ir.type_of(value);
  Diagnostic& error = c.diags.error(slot.code, c.ir[value].span, "expected {}, found {}",
                                    c.describe(slot.type), c.describe(found));
  const TypeKind from = c.ir[found].kind;
  const TypeKind to = c.ir[slot.type].kind;
  if (to == TypeKind::boolean && from == TypeKind::integer) {
    error.help("compare it, as in `x != 0`");
  } else if ((to == TypeKind::integer && from <= TypeKind::enumeration) ||
             (to == TypeKind::address && from == TypeKind::integer)) {
    error.help(fmt::format("convert it with `as {}`",
                           to == TypeKind::address ? "address" : c.ir.type_name(slot.type)));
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

/// Gives a type to an untyped expression and to its untyped parts.
ExprId settle(Context& c, ExprId id, Slot slot) {
  const ir::Expr& expr = c.ir[id];
  if (!is_untyped(expr.type)) return id;
  const TypeKind kind = c.ir[slot.type].kind;
  const bool is_arithmetic = expr.as<ir::Primitive>() != nullptr;
  const bool fits =
      expr.type == ir::kUntypedMap
          ? kind == TypeKind::map
          : kind == TypeKind::integer || (kind == TypeKind::address && !is_arithmetic);
  if (!fits) return mismatch(c, id, slot);
  if (const auto constant = integer_constant(c, id))
    return typed_constant(c, *constant, expr.span, slot);
  ir::Exprs operands;
  for (const ExprId operand : expr.operands) {
    operands.push_back(settle(c, operand, slot));
    if (c.is_invalid(operands.back())) return operands.back();
  }
  return c.ir.add(expr.node, std::move(operands), slot.type, expr.span);
}

/// The type in which `a` and `b` meet, if there is one. Both are typed.
std::optional<TypeId> common_type(Context& c, TypeId a, TypeId b) {
  const ir::Type& x = c.ir[a];
  const ir::Type& y = c.ir[b];
  if (a == b) return a;
  if (x.kind == TypeKind::address && y.kind == TypeKind::address) return ir::kAddress;
  if (x.kind != TypeKind::integer || y.kind != TypeKind::integer) return std::nullopt;
  if (x.number.is_signed != y.number.is_signed) return std::nullopt;
  return x.number.bits > y.number.bits ? a : b;
}

void report_disagreement(Context& c, TypeId a, TypeId b, Span span) {
  if (c.ir[a].kind == TypeKind::integer && c.ir[b].kind == TypeKind::integer) {
    c.diags
        .error("V69", span, "this joins signed and unsigned values: {} and {}", c.describe(a),
               c.describe(b))
        .help("convert one of them with `as`");
  } else {
    c.diags.error("V76", span, "this joins values of different types: {} and {}", c.describe(a),
                  c.describe(b));
  }
}

/// A constant too large for its typed neighbour widens the operation just enough.
TypeId widened_for_constants(Context& c, TypeId type, const ir::Exprs& values) {
  if (c.ir[type].kind != TypeKind::integer) return type;
  IntType number = c.ir[type].number;
  const unsigned widest = number.is_signed ? kDefaultSigned.bits : Word::kBits;
  for (const Exact& constant : constants_in(c, values)) {
    if (constant.is_negative() && !number.is_signed) continue;
    while (!constant.fits(number) && number.bits < widest) number.bits *= 2;
  }
  return c.ir.types.integer(number);
}

}  // namespace

std::optional<Exact> integer_constant(Context& c, ExprId id) {
  const ir::Type& type = c.ir[c.ir.type_of(id)];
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
  bool is_closed = is_untyped(c.ir.type_of(id));
  if (!is_closed) return false;
  ir::walk(c.ir, id, [&](const ir::Expr& part) {
    is_closed =
        is_closed && (part.as<ir::Literal>() != nullptr || part.as<ir::Primitive>() != nullptr);
  });
  return is_closed;
}

ExprId coerce(Context& c, ExprId value, Slot slot) {
  const TypeId found = c.ir.type_of(value);
  if (found == slot.type || found == ir::kInvalid) return value;
  if (slot.type == ir::kInvalid) return c.invalid();
  if (is_untyped(found)) return settle(c, value, slot);
  const ir::Type& from = c.ir[found];
  const ir::Type& to = c.ir[slot.type];
  if (to.kind == TypeKind::integer || to.kind == TypeKind::address) {
    if (const auto constant = integer_constant(c, value)) {
      if (!constant->fits(to.number)) return typed_constant(c, *constant, c.ir[value].span, slot);
      return c.ir.convert(value, slot.type);
    }
    if (from.kind == to.kind && !(from.entity && to.entity)) return c.ir.convert(value, slot.type);
  }
  return mismatch(c, value, slot);
}

ExprId cast(Context& c, ExprId value, TypeId target, Span span) {
  if (c.is_invalid(value) || target == ir::kInvalid) return c.invalid();
  const ir::Type& to = c.ir[target];
  const bool is_number = to.kind == TypeKind::integer || to.kind == TypeKind::address;
  const bool takes_target = c.ir.type_of(value) == ir::kUntyped && to.kind == TypeKind::integer;
  if (takes_target || (is_number && integer_constant(c, value))) {
    return coerce(c, value, {.type = target, .code = "V77"});
  }
  value = with_default_type(c, value);
  const TypeId found = c.ir.type_of(value);
  const ir::Type& from = c.ir[found];
  if (found == target || found == ir::kInvalid) return value;
  if (from.kind == TypeKind::integer && to.kind == TypeKind::boolean) {
    return c.ir.primitive(ir::Op::unequal, {value, c.ir.literal(found, 0)}, span);
  }
  const bool converts = to.kind == TypeKind::integer ? from.kind != TypeKind::map
                                                     : is_number && !(from.entity && to.entity) &&
                                                           (from.kind == TypeKind::integer ||
                                                            from.kind == TypeKind::address);
  if (converts) return c.ir.add(ir::Primitive{ir::Op::convert}, {value}, target, span);
  c.diags.error("E21", span, "`as` cannot convert {} to {}", c.describe(found), c.describe(target));
  return c.invalid();
}

ExprId with_default_type(Context& c, ExprId value) {
  if (c.ir.type_of(value) == ir::kUntypedMap) {
    c.diags.error("V76", c.ir[value].span, "nothing here tells the type of this empty map");
    return c.invalid();
  }
  if (c.ir.type_of(value) != ir::kUntyped) return value;
  const bool is_signed = std::ranges::any_of(constants_in(c, {value}), &Exact::is_negative);
  return settle(
      c, value,
      {.type = is_signed ? c.ir.types.integer(kDefaultSigned) : ir::kU256, .code = "V77"});
}

TypeId unify(Context& c, ir::Exprs& values, Span span) {
  if (std::ranges::any_of(values, [&](ExprId id) { return c.is_invalid(id); })) return ir::kInvalid;
  const bool has_address =
      std::ranges::any_of(values, [&](ExprId id) { return c.kind_of(id) == TypeKind::address; });
  std::optional<TypeId> common;
  for (const ExprId value : values) {
    const TypeId type = c.ir.type_of(value);
    if (is_untyped(type) || (has_address && integer_constant(c, value))) continue;
    const std::optional<TypeId> joined = common ? common_type(c, *common, type) : type;
    if (common && !joined) {
      report_disagreement(c, *common, type, span);
      return ir::kInvalid;
    }
    common = joined;
  }
  const TypeId type = common ? widened_for_constants(c, *common, values) : c.ir.type_of(values[0]);
  for (ExprId& value : values) {
    const bool is_number =
        c.ir[type].kind == TypeKind::integer && c.ir.type_of(value) == ir::kUntyped;
    value = coerce(c, value, {.type = type, .code = is_number ? Code{"V77"} : Code{"V76"}});
    if (c.is_invalid(value)) return ir::kInvalid;
  }
  return type;
}

}  // namespace cambrian::check
