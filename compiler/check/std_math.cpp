#include <array>

#include "check/builtins.h"
#include "support/text.h"

// Most of `std::math` is ordinary functions of the core, one for each type at which it is used.
namespace cambrian::check {
namespace {

using ir::Op;

/// A parameter called `n` is a `U256`. The others have the type of the call.
struct Signature {
  std::string_view name;
  std::string_view parameters;
};
constexpr auto kSignatures = std::to_array<Signature>({
    {"min", "a b"},
    {"max", "a b"},
    {"minmax", "a b"},
    {"clamp", "x lo hi"},
    {"abs", "x"},
    {"sign", "x"},
    {"divmod", "a d"},
    {"divc", "a d"},
    {"divr", "a d"},
    {"muldiv", "a b d"},
    {"muldivmod", "a b d"},
    {"pow", "x n"},
    {"modpow2", "x n"},
});

class Definitions {
 public:
  Definitions(ir::Module& ir, TypeId type) : ir_(ir), type_(type), number_(ir[type].number) {}

  ExprId body(std::string_view name, const ir::Exprs& p) {
    if (name == "min") return ir_.branch(op(Op::less, p[0], p[1]), p[0], p[1]);
    if (name == "max") return ir_.branch(op(Op::less, p[0], p[1]), p[1], p[0]);
    if (name == "minmax") return ir_.tuple({body("min", p), body("max", p)});
    if (name == "clamp") {
      return ir_.branch(op(Op::less, p[0], p[1]), p[1],
                        ir_.branch(op(Op::greater, p[0], p[2]), p[2], p[0]));
    }
    if (name == "abs") return if_negative(p[0], op(Op::subtract, constant(0), p[0]), p[0]);
    if (name == "sign") {
      return if_negative(p[0], constant(-Word{1}),
                         ir_.branch(is_zero(p[0]), constant(0), constant(1)));
    }
    if (name == "divmod")
      return ir_.tuple({op(Op::divide, p[0], p[1]), op(Op::remainder, p[0], p[1])});
    if (name == "muldivmod") {
      return ir_.tuple(
          {ir_.primitive(Op::multiply_divide, p), ir_.primitive(Op::multiply_remainder, p)});
    }
    return name == "modpow2" ? low_bits(p[0], p[1]) : rounded(name == "divc", p[0], p[1]);
  }

 private:
  ExprId op(Op which, ExprId a, ExprId b) { return ir_.primitive(which, {a, b}); }
  ExprId constant(const Word& value) { return ir_.literal(type_, value); }
  ExprId is_zero(ExprId x) { return op(Op::equal, x, constant(0)); }
  ExprId is_negative(ExprId x) { return op(Op::less, x, constant(0)); }
  ExprId if_negative(ExprId x, ExprId then, ExprId otherwise) {
    return number_.is_signed ? ir_.branch(is_negative(x), then, otherwise) : otherwise;
  }

  /// With a remainder the divisor is at least 2 in size, so moving the quotient cannot overflow.
  ExprId rounded(bool is_upward, ExprId a, ExprId d) {
    const Bindings parts{ir_.bind("quotient", op(Op::divide, a, d)),
                         ir_.bind("rest", op(Op::remainder, a, d))};
    const ExprId quotient = ir_.read(parts[0].local);
    const ExprId rest = ir_.read(parts[1].local);
    ExprId moved = op(Op::add, quotient, constant(1));
    ExprId stays = is_upward ? is_zero(rest) : op(Op::less, rest, op(Op::subtract, d, rest));
    if (number_.is_signed) {
      moved = ir_.branch(op(Op::equal, is_negative(rest), is_negative(d)), moved,
                         is_upward ? quotient : op(Op::subtract, quotient, constant(1)));
      // Sizes are compared below zero, where the least value has one too.
      const auto below_zero = [&](ExprId x) {
        return ir_.branch(is_negative(x), x, op(Op::subtract, constant(0), x));
      };
      if (!is_upward) {
        stays =
            op(Op::greater, below_zero(rest), op(Op::subtract, below_zero(d), below_zero(rest)));
      }
    }
    return ir_.let(parts, ir_.branch(stays, quotient, moved));
  }

  ExprId low_bits(ExprId x, ExprId n) {
    const ExprId mask = op(Op::wrapping_subtract, op(Op::shift_left, constant(1), n), constant(1));
    const ExprId masked = op(Op::bit_and, x, mask);
    if (!number_.is_signed) return masked;
    // From the type's own width on, the residue of a negative number does not fit.
    const ExprId whole =
        ir_.convert(ir_.convert(x, ir_.types.integer({.bits = number_.bits})), type_);
    return ir_.branch(op(Op::less, n, ir_.literal(ir::kU256, number_.bits)), masked, whole);
  }

  ir::Module& ir_;
  TypeId type_;
  IntType number_;
};

ir::FunctionId function_at(Context& c, const Signature& signature, TypeId type) {
  const auto [entry, is_new] = c.math_functions.try_emplace({signature.name, type});
  if (!is_new) return entry->second;
  ir::Function function{{.name = std::string{signature.name}}};
  function.parameters = map_each(split(signature.parameters, " "), [&](std::string_view name) {
    return c.ir.locals.add({.name = std::string{name}, .type = name == "n" ? ir::kU256 : type});
  });
  const ir::Exprs reads =
      map_each(function.parameters, [&](ir::LocalId id) { return c.ir.read(id); });
  function.body = Definitions(c.ir, type).body(signature.name, reads);
  function.result = c.ir.type_of(function.body);
  c.functions.add({.progress = Progress::done, .is_used = true});
  return entry->second = c.ir.functions.add(std::move(function));
}

/// The integer type that the slot wants of the result, or of each half of it.
Hint integer_slot(const Context& c, Hint slot) {
  if (slot && c.ir[slot->type].kind == ir::TypeKind::tuple)
    slot = slot->of(c.ir[slot->type].fields[0].type);
  return slot && c.ir[slot->type].kind == ir::TypeKind::integer ? slot : std::nullopt;
}

}  // namespace

ExprId check_math(const BuiltinCall& call) {
  Context& c = call.checker.context();
  const Signature& signature = *std::ranges::find(kSignatures, call.last_name(), &Signature::name);
  const std::size_t count = split(signature.parameters, " ").size();
  if (!call.has_arguments(count)) return c.invalid();
  const bool takes_count = signature.parameters.ends_with('n');
  ir::Exprs operands = map_each(std::span{call.given}.first(count - (takes_count ? 1 : 0)),
                                [&](const ast::Expr* given) { return call.checker.infer(given); });
  const Hint wanted = integer_slot(c, call.slot);
  if (wanted &&
      std::ranges::all_of(operands, [&](ExprId id) { return c.ir.type_of(id) == ir::kUntyped; })) {
    for (ExprId& operand : operands) operand = coerce(c, operand, *wanted);
  }
  const TypeId type = unify_fully(c, operands, call.span);
  if (takes_count) operands.push_back(call.unsigned_argument(1));
  if (type == ir::kInvalid || c.any_invalid(operands)) return c.invalid();
  if (c.ir[type].kind != ir::TypeKind::integer) {
    c.diags.error(
        c.ir[type].kind == ir::TypeKind::option ? Code{"V65"} : call.checker.mismatch_code(),
        call.span, "`{}` takes integers, not {}", call.callee.text, c.describe(type));
    return c.invalid();
  }
  if (signature.name == "pow" || signature.name == "muldiv") {
    return c.ir.primitive(takes_count ? Op::power : Op::multiply_divide, std::move(operands),
                          call.span);
  }
  const ir::FunctionId id = function_at(c, signature, type);
  return c.ir.add(ir::Apply{id}, std::move(operands), c.ir[id].result, call.span);
}

}  // namespace cambrian::check
