#include <stdexcept>

#include "ir/walk.h"
#include "solidity/body.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

using ir::ExprId;
using ir::Op;
using ir::TypeKind;

Binding binding_of(Op op) {
  if (op == Op::add || op == Op::subtract) return Binding::sum;
  if (op == Op::multiply || op == Op::divide || op == Op::remainder) return Binding::product;
  return ir::is_comparison(op) ? Binding::comparison : Binding::loosest;
}

Binding tighter(Binding binding) { return static_cast<Binding>(index_of(binding) - 1); }

}  // namespace

Code size_of(const ir::Module& ir, ir::TypeId type, const Code& value) {
  if (ir.is_map(type)) return value.dot("keys.length");
  return (type == ir::kString ? value.as("bytes") : value).dot("length");
}

Code Body::on(const ir::Primitive& n, const ir::Expr& e) {
  const ir::TypeId first = ir_.type_of(e.operands[0]);
  const auto apply = [&](const std::string& name) { return call(name, operands(e.operands)); };
  switch (n.op) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::divide:
    case Op::remainder:
    case Op::power:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::shift_left:
    case Op::shift_right:
    case Op::equal:
    case Op::unequal:
    case Op::less:
    case Op::less_equal:
    case Op::greater:
    case Op::greater_equal: return binary(n.op, e);
    case Op::wrapping_add:
    case Op::wrapping_subtract:
    case Op::wrapping_multiply: return apply(wrapping_helper(unit_, n.op, ir_[first].number));
    case Op::logical_and:
    case Op::logical_or: return logical(n.op, e);
    case Op::logical_not: return negated(e.operands[0]);
    case Op::convert: return conversion(e);
    case Op::multiply_divide:
    case Op::multiply_remainder: return apply(product_helper(unit_, n.op, ir_[first].number));
    case Op::balance: return expr(e.operands[0]).dot("balance");
    case Op::block_hash: return apply("blockhash").as("uint256");

    case Op::size: return size(e.operands[0]);
    case Op::map_has: return has_key(e);
    case Op::map_get:
    case Op::map_insert:
    case Op::map_remove: return apply(map_helper(unit_, n.op, first));
    case Op::map_only: return has_only(e);
    case Op::vector: return vector(e);
    case Op::index: {
      const Codes sides = operands(e.operands);
      const Code item = sides[0].at(sides[1]);
      return first == ir::kBytes ? item.as("uint8") : item;
    }
    case Op::check_index: return apply(index_check_helper(unit_));
    case Op::push:
    case Op::append:
    case Op::replace: return apply(vector_helper(unit_, n.op, first));
    case Op::unwrap: return apply(unwrap_helper(unit_, first));

    case Op::concat: return joined("string.concat", e);
    case Op::decimal: return decimal(e);
    case Op::pad: return apply(right_pad_helper(unit_));
    case Op::parse: return apply(parse_helper(unit_, e.type));
    case Op::split: {
      const Codes sides = operands(e.operands);
      return call(split_helper(unit_), {sides[0].as("bytes"), sides[1].as("bytes")});
    }

    case Op::encode: {
      const auto parts = map_each(
          e.operands, [&](ExprId id) { return ir::Local{.name = "part", .type = ir_[id].type}; });
      return encoded(unit_, "Encoded", parts, operands(e.operands));
    }
    case Op::pack: return joined("abi.encodePacked", e);
    case Op::keccak: return apply("keccak256").as("uint256");
    case Op::sha256: return apply("sha256").as("uint256");
    case Op::ripemd160: return apply("ripemd160").as("uint160").as("uint256");
    case Op::ecrecover: return apply("ecrecover");
    case Op::range: break;
  }
  throw std::logic_error("a range is no loop's source");
}

Code Body::binary(Op op, const ir::Expr& e) {
  const ir::TypeId type = ir_.type_of(e.operands[0]);
  Codes sides = operands(e.operands);
  if (!ir_[type].is_word()) return equality(ir_, type, sides[0], sides[1], op == Op::equal);
  const bool takes_left_type = op == Op::shift_left || op == Op::shift_right || op == Op::power;
  if (takes_left_type || sides[1].is_loose) sides[0] = exact(sides[0], type);
  const std::string_view symbol = op == Op::power ? "**" : ir::spelling(op);
  const Binding binding = binding_of(op);
  // Readers should not need to know where bit operators stand, or how comparisons group.
  const Binding right = binding == Binding::loosest ? Binding::prefix : tighter(binding);
  const Binding left = binding <= Binding::sum ? binding : right;
  return {.text = fmt::format("{} {} {}", sides[0].within(left), symbol, sides[1].within(right)),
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
  assign(holds, right.value);
  return holds;
}

Code Body::conversion(const ir::Expr& e) {
  const ir::TypeId source = ir_.type_of(e.operands[0]);
  const Code code = operand(e.operands[0]);
  if (ir_[source].is_word()) return word_conversion(code, source, e.type);
  if (ir_[source].kind == TypeKind::boxed) return call(unboxing_helper(unit_, source), {code});
  if (ir_[e.type].kind == TypeKind::boxed) return call(boxing_helper(unit_, e.type), {code});
  if (source == ir::kString) return code.as("bytes");
  return call(bytes_helper(unit_, source == ir::kBytes), {code});
}

Code Body::word_conversion(Code code, ir::TypeId source, ir::TypeId target) {
  const ir::Type& from = ir_[source];
  const ir::Type& to = ir_[target];
  if (from.kind == TypeKind::address && to.kind == TypeKind::address) return code;
  if (from.kind == TypeKind::boolean) {
    return {.text = fmt::format("{0} ? {1}(1) : {1}(0)", code.within(Binding::disjunction),
                                unit_.type(target)),
            .binding = Binding::loosest,
            .depth = code.depth};
  }
  if (from.kind != TypeKind::integer) code = code.as(integer_type(from.number));
  if (!to.number.covers(from.number)) {
    code = call(narrowing_helper(unit_, from.number, to.number), {code});
  } else if (to.number.is_signed != from.number.is_signed) {
    code = code.as(integer_type({.bits = to.number.bits})).as(integer_type(to.number));
  } else {
    // Solidity widens by itself wherever a wider type is wanted.
    code.is_loose = code.is_loose || to.number != from.number;
  }
  if (to.kind == TypeKind::integer) return code;
  return (code.is_loose ? code.as(integer_type(to.number)) : code).as(unit_.type(target));
}

Code Body::size(ExprId id) {
  if (const std::optional<ir::Place> place = ir::place_of(ir_, id))
    return surroundings_.read(*this, spot(*place), {.kind = Aspect::Kind::size});
  return size_of(ir_, ir_.type_of(id), expr(id));
}

Code Body::has_key(const ir::Expr& e) {
  std::optional<ir::Place> place = ir::place_of(ir_, e.operands[0]);
  if (!place)
    return call(map_helper(unit_, Op::map_has, ir_.type_of(e.operands[0])), operands(e.operands));
  place->path.push_back({.operand = e.operands[1]});
  Spot map = spot(*place);
  const Aspect aspect{.kind = Aspect::Kind::has_key, .operand = map.operands.back()};
  map.path.pop_back();
  map.operands.pop_back();
  return surroundings_.read(*this, map, aspect);
}

Code Body::has_only(const ir::Expr& e) {
  const ir::TypeId map = ir_.type_of(e.operands[0]);
  const Codes codes = operands(e.operands);
  Code rest = codes[0];
  if (codes.size() > 1) rest = declare(unit_.variable("others", map), rest);
  for (std::size_t i = 1; i < codes.size(); ++i)
    assign(rest, call(map_helper(unit_, Op::map_remove, map), {rest, codes[i]}));
  return call(map_helper(unit_, Op::map_only, map), {rest});
}

Code Body::vector(const ir::Expr& e) {
  Code list =
      declare(unit_.variable("list", e.type),
              Code{.text = fmt::format("new {}({})", unit_.type(e.type), e.operands.size())});
  for (std::size_t i = 0; i < e.operands.size(); ++i)
    assign(list.at({.text = fmt::to_string(i)}), expr(e.operands[i]));
  return list;
}

Code Body::decimal(const ir::Expr& e) {
  const bool is_signed = ir_[ir_.type_of(e.operands[0])].number.is_signed;
  Code digits = call(decimal_helper(unit_, is_signed), {operand(e.operands[0])});
  if (ir_[e.operands[1]].is_zero()) return digits;
  return call(left_pad_helper(unit_), {shallow(digits, unit_.variable("digits", ir::kString)),
                                       expr(e.operands[1]), expr(e.operands[2])});
}

/// Applies a function that puts its arguments side by side, to a few of them at a time.
Code Body::joined(std::string_view function, const ir::Expr& e) {
  constexpr std::size_t kMostAtOnce = 6;
  const Codes parts = operands(e.operands);
  Codes batch;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (batch.size() == kMostAtOnce)
      batch = {declare(unit_.variable("joined", e.type), call(function, batch))};
    batch.push_back(exact(parts[i], ir_.type_of(e.operands[i])));
  }
  return call(function, batch);
}

}  // namespace cambrian::solidity
