#include "check/conversions.h"

namespace cambrian::check {
namespace {

using ir::TypeKind;

constexpr IntType kDefaultSigned{.bits = 128, .is_signed = true};

/// The constants that will take their type from the one that `id` takes.
void add_constants(Context& c, ExprId id, std::vector<Exact>& found) {
  if (!c.type_of(id).is_partial) return;
  if (const auto constant = integer_constant(c, id)) found.push_back(*constant);
  for (const ExprId operand : c.ir[id].operands) add_constants(c, operand, found);
}

std::vector<Exact> constants_in(Context& c, const ir::Exprs& values) {
  std::vector<Exact> found;
  for (const ExprId value : values) add_constants(c, value, found);
  return found;
}

/// A type like the given `Vec`, `Option` or tuple, with other parts.
TypeId with_parts(Context& c, TypeId type, const std::vector<TypeId>& parts) {
  if (c.ir[type].kind == TypeKind::tuple) return c.ir.types.tuple(parts);
  return c.ir[type].kind == TypeKind::vector ? c.ir.types.vector(parts[0])
                                             : c.ir.types.option(parts[0]);
}

bool has_anonymous_parts(const ir::Type& type) {
  return type.kind == TypeKind::tuple || type.kind == TypeKind::option ||
         type.kind == TypeKind::vector;
}

/// What is written for one part of the type of `values`, as far as that has no type yet.
ir::Exprs written_parts(Context& c, const ir::Exprs& values, std::size_t position) {
  ir::Exprs found;
  for (const ExprId value : values) {
    const ir::Expr& expr = c.ir[value];
    if (!c.ir[expr.type].is_partial || expr.operands.empty()) continue;
    if (expr.as<ir::Branch>() != nullptr || expr.as<ir::Let>() != nullptr) {
      append(found, written_parts(c, {expr.operands.begin() + 1, expr.operands.end()}, position));
    } else if (expr.is(ir::Op::vector)) {
      append(found, expr.operands);
    } else if (expr.as<ir::Construct>() != nullptr) {
      found.push_back(expr.operands[position]);
    }
  }
  return found;
}

/// The type that untyped `values` of this type take by default. Invalid if nothing tells it.
TypeId default_type(Context& c, TypeId type, const ir::Exprs& values) {
  const ir::Type& info = c.ir[type];
  if (!info.is_partial) return type;
  if (type == ir::kUntyped) {
    const bool is_signed = std::ranges::any_of(constants_in(c, values), &Exact::is_negative);
    return is_signed ? c.ir.types.integer(kDefaultSigned) : ir::kU256;
  }
  std::vector<TypeId> parts = info.parts();
  if (parts.empty()) return ir::kInvalid;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = default_type(c, parts[i], written_parts(c, values, i));
  }
  return with_parts(c, type, parts);
}

/// Whether a value of the first type can stand for one of the second.
bool yields_to(const ir::Module& ir, TypeId a, TypeId b) {
  const TypeKind kind = ir[b].kind;
  if (a == ir::kUntyped) {
    return kind == TypeKind::integer || kind == TypeKind::address || kind == TypeKind::fixed_bytes;
  }
  return a == ir::kUnknown || (a == ir::kUntypedEmpty && ir[b].is_collection()) ||
         (a == ir::kBytes32 && b == ir::kU256) || (a == ir::kString && b == ir::kBytes);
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
  if (has_anonymous_parts(c.ir[type])) {
    std::vector<TypeId> parts = c.ir[type].parts();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const ir::Exprs written = written_parts(c, values, i);
      if (!written.empty()) parts[i] = widened_for_constants(c, parts[i], written);
    }
    return with_parts(c, type, parts);
  }
  if (c.ir[type].kind != TypeKind::integer) return type;
  IntType number = c.ir[type].number;
  const unsigned widest = number.is_signed ? kDefaultSigned.bits : Word::kBits;
  for (const Exact& constant : constants_in(c, values)) {
    if (constant.is_negative() && !number.is_signed) continue;
    while (!constant.fits(number) && number.bits < widest) number.bits *= 2;
  }
  return c.ir.types.integer(number);
}

TypeId coerce_all(Context& c, ir::Exprs& values, TypeId type) {
  for (ExprId& value : values) {
    const bool is_number =
        c.ir[type].kind == TypeKind::integer && c.ir.type_of(value) == ir::kUntyped;
    value = coerce(c, value, {.type = type, .code = is_number ? Code{"V77"} : Code{"V76"}});
    if (c.is_invalid(value)) return ir::kInvalid;
  }
  return type;
}

}  // namespace

std::optional<TypeId> common_type(Context& c, TypeId a, TypeId b) {
  const ir::Type& x = c.ir[a];
  const ir::Type& y = c.ir[b];
  if (a == b || yields_to(c.ir, a, b)) return b;
  if (yields_to(c.ir, b, a)) return a;
  if (x.kind != y.kind) return std::nullopt;
  if (x.kind == TypeKind::address) return ir::kAddress;
  if (x.kind == TypeKind::integer && x.number.is_signed == y.number.is_signed) {
    return x.number.bits > y.number.bits ? a : b;
  }
  if (!has_anonymous_parts(x) || x.fields.size() != y.fields.size()) return std::nullopt;
  std::vector<TypeId> parts = x.parts();
  const std::vector<TypeId> others = y.parts();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<TypeId> part = common_type(c, parts[i], others[i]);
    if (!part) return std::nullopt;
    parts[i] = *part;
  }
  return with_parts(c, a, parts);
}

TypeId unify(Context& c, ir::Exprs& values, Span span) {
  if (c.any_invalid(values)) return ir::kInvalid;
  const bool takes_constants = std::ranges::any_of(values, [&](ExprId id) {
    return c.kind_of(id) == TypeKind::address || c.kind_of(id) == TypeKind::fixed_bytes;
  });
  const bool has_typed_collection = std::ranges::any_of(values, [&](ExprId id) {
    return c.type_of(id).is_collection() && !c.type_of(id).is_partial &&
           !is_built_from_empty(c.ir, id);
  });
  TypeId common = ir::kUnknown;
  for (const ExprId value : values) {
    TypeId type = c.ir.type_of(value);
    if (takes_constants && integer_constant(c, value)) type = ir::kUntyped;
    if (has_typed_collection && is_built_from_empty(c.ir, value)) type = ir::kUntypedEmpty;
    const std::optional<TypeId> joined = common_type(c, common, type);
    if (!joined) {
      report_disagreement(c, common, type, span);
      return ir::kInvalid;
    }
    common = *joined;
  }
  return coerce_all(c, values, widened_for_constants(c, common, values));
}

TypeId unify_fully(Context& c, ir::Exprs& values, Span span) {
  const TypeId common = unify(c, values, span);
  if (!c.ir[common].is_partial) return common;
  const TypeId type = default_type(c, common, values);
  if (type != ir::kInvalid) return coerce_all(c, values, type);
  c.diags.error("V76", span, "nothing here tells what type this holds");
  return type;
}

ExprId with_default_type(Context& c, ExprId value) {
  if (!c.type_of(value).is_partial) return value;
  ir::Exprs values{value};
  return unify_fully(c, values, c.ir[value].span) == ir::kInvalid ? c.invalid() : values[0];
}

}  // namespace cambrian::check
