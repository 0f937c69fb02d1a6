#include <bit>

#include "ir/walk.h"
#include "solidity/body.h"
#include "solidity/functions.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

using ir::ExprId;
using ir::Op;
using ir::TypeKind;

/// A deeper operand is computed into a variable first. That leaves room for one call around it.
constexpr unsigned kDeepestOperand = 9;

Binding binding_of(Op op) {
  if (op == Op::add || op == Op::subtract) return Binding::sum;
  if (op == Op::multiply || op == Op::divide || op == Op::remainder) return Binding::product;
  return ir::is_comparison(op) ? Binding::comparison : Binding::loosest;
}

Binding tighter(Binding binding) { return static_cast<Binding>(index_of(binding) - 1); }

/// A conversion that Solidity spells as a type applied to a value.
Code converted(std::string_view type, const Code& value) {
  return {.text = fmt::format("{}({})", type, value.text), .depth = value.depth};
}

}  // namespace

Code Body::expr(ExprId id) {
  const ir::Expr& e = ir_[id];
  return std::visit([&](const auto& node) { return on(node, e); }, e.node);
}

Codes Body::operands(const ir::Exprs& ids) {
  std::vector<unsigned> later_failures(ids.size());
  for (std::size_t i = ids.size(); i-- > 1;) {
    later_failures[i - 1] = later_failures[i] | (ir_[ids[i]].facts.flags & ir::Facts::kFails);
  }
  Codes codes;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    // Solidity promises no order of evaluation. That shows only if operands fail in different ways.
    const unsigned own = ir_[ids[i]].facts.flags & ir::Facts::kFails;
    const bool order_shows =
        own != 0 && later_failures[i] != 0 && !std::has_single_bit(own | later_failures[i]);
    Code code = expr(ids[i]);
    const bool is_too_deep =
        code.depth > 1 && code.depth + std::min(i, kMostArguments) > kDeepestOperand;
    if (order_shows || is_too_deep)
      code = declare(unit_.variable("operand", ir_.type_of(ids[i])), code);
    codes.push_back(std::move(code));
  }
  return codes;
}

Code Body::exact(const Code& code, ir::TypeId type) {
  return code.is_loose ? converted(unit_.type(type), code) : code;
}

Code Body::negated(ExprId condition) {
  const ir::Expr& e = ir_[condition];
  if (e.is(Op::logical_not)) return expr(e.operands[0]);
  if (e.is_comparison()) return binary(ir::opposite(e.as<ir::Primitive>()->op), e);
  const Code code = expr(condition);
  return {
      .text = "!" + code.within(Binding::atom), .binding = Binding::prefix, .depth = code.depth};
}

Body::Nested Body::nested(ExprId id) {
  Writer inner;
  Writer* const outer = std::exchange(out_, &inner);
  Code value = expr(id);
  out_ = outer;
  return {.statements = inner.text(), .value = std::move(value)};
}

Code Body::on(const ir::Literal& n, const ir::Expr& e) {
  const ir::Type& type = ir_[e.type];
  return {.text = unit_.literal(e.type, n.value),
          .binding = type.number.is_negative(n.value) ? Binding::prefix : Binding::atom,
          .is_loose = type.kind == TypeKind::integer};
}

Code Body::on(const ir::LocalRef& n, const ir::Expr& /*e*/) const { return local(n.local); }

Code Body::on(const ir::ConstantRef& n, const ir::Expr& e) {
  // Loose, because solc refuses arithmetic on constants that overflows or divides by zero.
  return {.text = surroundings_.constant(n.constant),
          .is_loose = ir_[e.type].kind == TypeKind::integer};
}

Code Body::on(const ir::MemberRef& n, const ir::Expr& /*e*/) {
  return surroundings_.read(n.member, {});
}

Code Body::on(const ir::ContextRef& n, const ir::Expr& /*e*/) {
  switch (n.field) {
    case ir::ContextField::sender: return {.text = "msg.sender"};
    case ir::ContextField::value: return {.text = "msg.value"};
    case ir::ContextField::self: return {.text = surroundings_.self()};
    case ir::ContextField::origin: return {.text = "tx.origin"};
    case ir::ContextField::coinbase: return {.text = "address(block.coinbase)"};
    case ir::ContextField::base_fee: return {.text = "block.basefee"};
    case ir::ContextField::gas_price: return {.text = "tx.gasprice"};
    case ir::ContextField::prevrandao: return {.text = "block.prevrandao"};
    case ir::ContextField::skips_from: return call(surroundings_.skips_from().value_or(""), {});
    case ir::ContextField::timestamp:
    case ir::ContextField::block_number:
    case ir::ContextField::chain_id: break;
  }
  return {.text = surroundings_.block_field(n.field), .depth = 2};
}

Code Body::on(const ir::Let& n, const ir::Expr& e) {
  bind(n.local, e.operands[0]);
  return expr(e.operands[1]);
}

Code Body::on(const ir::Apply& n, const ir::Expr& e) {
  const ir::Function& function = ir_[n.function];
  const std::string name =
      function.owner ? surroundings_.macro(n.function) : pure_function(unit_, n.function);
  return call(name,
              packed(function.name, locals_of(ir_, function.parameters), operands(e.operands)));
}

Code Body::on(const ir::Query& n, const ir::Expr& e) {
  return surroundings_.query(*this, n.route, operands(e.operands));
}

Code Body::on(const ir::AddressOf& n, const ir::Expr& e) {
  return call(fmt::format("{}({}).predict{}", unit_.import(kFactoryPath, "ICambrianFactory"),
                          surroundings_.factory(), ir_[n.entity].name),
              operands(e.operands));
}

Code Body::on(const ir::Branch& /*n*/, const ir::Expr& e) {
  const Code condition = expr(e.operands[0]);
  Nested then = nested(e.operands[1]);
  Nested otherwise = nested(e.operands[2]);
  if (then.statements.empty() && otherwise.statements.empty()) {
    // On its own a literal is unsigned, so it would not join a signed branch.
    if (ir_[e.type].number.is_signed) {
      then.value = exact(then.value, e.type);
      otherwise.value = exact(otherwise.value, e.type);
    }
    return {.text = fmt::format("{} ? {} : {}", condition.within(Binding::disjunction),
                                then.value.within(Binding::disjunction),
                                otherwise.value.within(Binding::disjunction)),
            .binding = Binding::loosest,
            .is_loose = then.value.is_loose && otherwise.value.is_loose,
            .depth = std::max({condition.depth, then.value.depth, otherwise.value.depth})};
  }
  Code chosen = declare(unit_.variable("chosen", e.type), std::nullopt);
  const auto write = [&](const Nested& branch) {
    out().lines(branch.statements);
    out().line("{} = {};", chosen.text, use(branch.value));
  };
  const auto block = out().block("if ({})", use(condition));
  write(then);
  out().between("} else {");
  write(otherwise);
  return chosen;
}

Code Body::on(const ir::Primitive& n, const ir::Expr& e) {
  switch (n.op) {
    case Op::logical_not: return negated(e.operands[0]);
    case Op::logical_and:
    case Op::logical_or: return logical(n.op, e);
    case Op::convert: return conversion(e);
    case Op::wrapping_add:
    case Op::wrapping_subtract:
    case Op::wrapping_multiply:
      return call(wrapping_helper(unit_, n.op, ir_[e.type].number), operands(e.operands));
    case Op::balance: {
      const Code account = expr(e.operands[0]);
      return {.text = account.within(Binding::atom) + ".balance", .depth = account.depth};
    }
    default: return n.op >= Op::map_get ? map_operation(n.op, e) : binary(n.op, e);
  }
}

Code Body::binary(Op op, const ir::Expr& e) {
  Codes sides = operands(e.operands);
  const bool is_shift = op == Op::shift_left || op == Op::shift_right;
  if (is_shift || sides[1].is_loose) sides[0] = exact(sides[0], ir_.type_of(e.operands[0]));
  const Binding binding = binding_of(op);
  // Readers should not need to know where bit operators stand, or how comparisons group.
  const Binding right = binding == Binding::loosest ? Binding::prefix : tighter(binding);
  const Binding left = binding <= Binding::sum ? binding : right;
  return {.text = fmt::format("{} {} {}", sides[0].within(left), ir::spelling(op),
                              sides[1].within(right)),
          .binding = binding,
          .depth = std::max(sides[0].depth, sides[1].depth) + 1};
}

Code Body::logical(Op op, const ir::Expr& e) {
  const bool is_skip =
      ir_[e.operands[0]].node == ir::ExprNode{ir::ContextRef{ir::ContextField::skips_from}};
  if (is_skip && !surroundings_.skips_from()) return expr(e.operands[1]);
  const Code left = expr(e.operands[0]);
  const Nested right = nested(e.operands[1]);
  const Binding binding = op == Op::logical_and ? Binding::conjunction : Binding::disjunction;
  if (right.statements.empty()) {
    const auto side = [&](const Code& code) {
      return code.binding == binding ? code.text : code.within(Binding::comparison);
    };
    return {.text = fmt::format("{} {} {}", side(left), ir::spelling(op), side(right.value)),
            .binding = binding,
            .depth = std::max(left.depth, right.value.depth)};
  }
  Code holds = declare(unit_.variable("holds", ir::kBool), left);
  const auto block = out().block("if ({}{})", op == Op::logical_and ? "" : "!", holds.text);
  out().lines(right.statements);
  out().line("{} = {};", holds.text, use(right.value));
  return holds;
}

Code Body::conversion(const ir::Expr& e) {
  const ir::TypeId source = ir_.type_of(e.operands[0]);
  const ir::Type& from = ir_[source];
  const ir::Type& to = ir_[e.type];
  Code code = operands(e.operands)[0];
  if (from.kind == TypeKind::address && to.kind == TypeKind::address) return code;
  if (from.kind == TypeKind::boolean) {
    return {.text = fmt::format("{0} ? {1}(1) : {1}(0)", code.within(Binding::disjunction),
                                unit_.type(e.type)),
            .binding = Binding::loosest,
            .depth = code.depth};
  }
  if (from.kind != TypeKind::integer) code = converted(integer_type(from.number), code);
  if (!to.number.covers(from.number)) {
    code = call(narrowing_helper(unit_, from.number, to.number), {code});
  } else if (to.number.is_signed != from.number.is_signed) {
    code =
        converted(integer_type(to.number), converted(integer_type({.bits = to.number.bits}), code));
  } else if (to.kind == TypeKind::address) {
    code = converted(integer_type(to.number), code);
  } else {
    // Solidity widens by itself wherever a wider type is wanted.
    code.is_loose = code.is_loose || to.number != from.number;
  }
  return to.kind == TypeKind::address ? converted("address", code) : code;
}

Code Body::map_operation(Op op, const ir::Expr& e) {
  const ir::TypeId map = ir_.type_of(e.operands[0]);
  std::optional<ir::Place> place = ir::place_of(ir_, e.operands[0]);
  if (place && (op == Op::map_get || (op <= Op::map_size && surroundings_.tracks_keys()))) {
    if (op != Op::map_size) place->keys.push_back(e.operands[1]);
    const Codes keys = operands(place->keys);
    return op == Op::map_get ? surroundings_.read(place->member, keys)
                             : surroundings_.observe(op, place->member, keys);
  }
  const Codes codes = operands(e.operands);
  if (op == Op::map_size)
    return {.text = codes[0].within(Binding::atom) + ".keys.length", .depth = codes[0].depth};
  if (op != Op::map_only) return call(map_helper(unit_, op, map), codes);
  Code rest = codes[0];
  if (codes.size() > 1) rest = declare(unit_.variable("others", map), rest);
  for (std::size_t i = 1; i < codes.size(); ++i) {
    out().line("{} = {};", rest.text,
               use(call(map_helper(unit_, Op::map_remove, map), {rest, codes[i]})));
  }
  return call(map_helper(unit_, op, map), {rest});
}

}  // namespace cambrian::solidity
