#include "engine/compiler.h"
#include "ir/walk.h"
#include "ir/world.h"

namespace cambrian::engine {
namespace {

using ir::ContextField;
using ir::ExprId;
using ir::Op;

bool is_narrow(IntType type) { return !type.is_signed && type.bits <= Word::kLimbBits; }

Opcode arithmetic_opcode(Op op, bool narrow) {
  switch (op) {
    case Op::add: return narrow ? Opcode::add_narrow : Opcode::add_wide;
    case Op::subtract: return narrow ? Opcode::subtract_narrow : Opcode::subtract_wide;
    case Op::multiply: return narrow ? Opcode::multiply_narrow : Opcode::compute;
    case Op::divide: return narrow ? Opcode::divide_narrow : Opcode::compute;
    case Op::remainder: return narrow ? Opcode::remainder_narrow : Opcode::compute;
    default: return Opcode::compute;
  }
}

Opcode jump_opcode(Op op, bool narrow) {
  switch (op) {
    case Op::equal: return narrow ? Opcode::jump_if_equal_narrow : Opcode::jump_if_equal;
    case Op::unequal: return narrow ? Opcode::jump_if_unequal_narrow : Opcode::jump_if_unequal;
    case Op::less:
    case Op::greater: return narrow ? Opcode::jump_if_less_narrow : Opcode::jump_if_less;
    default: return narrow ? Opcode::jump_if_at_least_narrow : Opcode::jump_if_at_least;
  }
}

bool changes_map(const ir::Expr& e) { return e.is(Op::map_insert) || e.is(Op::map_remove); }

}  // namespace

Register Compiler::value(ExprId id) {
  const ir::Expr& e = ir_[id];
  return std::visit(
      Overloaded{
          [&](const ir::Literal& n) { return constant(n.value); },
          [&](const ir::ConstantRef& n) { return constant(ir_[n.constant].value); },
          [&](const ir::LocalRef& n) { return locals_.at(n.local); },
          [&](const ir::MemberRef& n) { return result_of(Opcode::load, slot(n.member)); },
          [&](const ir::ContextRef& n) {
            // The context is fixed while a route runs, but a later step may change it.
            const Register field = context_register(n.field);
            return routine_ != nullptr ? field : result_of(Opcode::move, field);
          },
          [&](const ir::Primitive& n) { return primitive(id, n.op); },
          [&](const ir::Branch&) { return choice(e); },
          [&](const ir::Let& n) {
            const Register bound = value(e.operands[0]);
            locals_[n.local] = bound;
            return value(e.operands[1]);
          },
          [&](const ir::Apply& n) { return invoke(n.function, values(e.operands)); },
          [&](const ir::Query& n) { return query(n.route, e); },
          [&](const ir::AddressOf& n) { return address_of(n.entity, values(e.operands)); },
      },
      e.node);
}

Registers Compiler::values(const ir::Exprs& ids) {
  return map_each(ids, [&](ExprId id) { return value(id); });
}

Register Compiler::owned(ExprId id) {
  const ir::Expr& e = ir_[id];
  const Register shared = value(id);
  const bool is_new = e.is_zero() || (changes_map(e) && !ir_.is_map(ir_[e.type].value));
  return ir_.is_map(e.type) && !is_new ? at_every_level(e.type, result_of(Opcode::map_copy, shared))
                                       : shared;
}

/// Makes the latest instruction, whose result is given, reach the inner maps of `map`.
Register Compiler::at_every_level(ir::TypeId map, Register result) {
  program_.code.back().inner_levels = static_cast<std::uint8_t>(ir_.map_levels(map) - 1);
  return result;
}

void Compiler::branch(ExprId condition, bool when, Label& target) {
  const ir::Expr& e = ir_[condition];
  if (e.is(Op::logical_not)) {
    branch(e.operands[0], !when, target);
  } else if (e.is(Op::logical_and) || e.is(Op::logical_or)) {
    const bool decides = e.is(Op::logical_or);
    Label skip;
    branch(e.operands[0], decides, decides == when ? target : skip);
    branch(e.operands[1], when, target);
    place(skip);
  } else if (e.is_comparison()) {
    compare(e, values(e.operands), when, target);
  } else {
    jump(target, when ? Opcode::jump_if_true : Opcode::jump_if_false, value(condition));
  }
}

void Compiler::compare(const ir::Expr& comparison, const Registers& sides, bool when,
                       Label& target) {
  const Op written = comparison.as<ir::Primitive>()->op;
  const Op op = when ? written : ir::opposite(written);
  const IntType type = ir_[ir_.type_of(comparison.operands[0])].number;
  const bool is_mirrored = op == Op::greater || op == Op::less_equal;
  jump(target, jump_opcode(op, is_narrow(type)), sides[is_mirrored ? 1 : 0],
       sides[is_mirrored ? 0 : 1]);
  program_.code.back().type = type;
}

Register Compiler::choice(const ir::Expr& e) {
  const Register result = fresh();
  Label otherwise;
  Label end;
  branch(e.operands[0], false, otherwise);
  emit(Opcode::move, result, value(e.operands[1]));
  jump(end, Opcode::jump);
  place(otherwise);
  emit(Opcode::move, result, value(e.operands[2]));
  place(end);
  return result;
}

Register Compiler::primitive(ExprId id, Op op) {
  const ir::Expr& e = ir_[id];
  if (op < Op::logical_and) return arithmetic(op, e);
  if (changes_map(e)) return changed_map(e);
  if (op <= Op::logical_not) {
    const Register result = result_of(Opcode::move, constant(0));
    Label end;
    branch(id, false, end);
    emit(Opcode::move, result, constant(1));
    place(end);
    return result;
  }
  const Registers operands = values(e.operands);
  switch (op) {
    case Op::balance: return result_of(Opcode::balance, operands[0]);
    case Op::map_get: return result_of(Opcode::map_get, operands[0], operands[1]);
    case Op::map_has: return result_of(Opcode::map_has, operands[0], operands[1]);
    case Op::map_size: return result_of(Opcode::map_size, operands[0]);
    case Op::map_only: return only(e, operands);
    default: break;
  }
  // A number is the same word at every type that holds it.
  if (ir_.own_failures(e) == 0) return operands[0];
  const bool is_signed = ir_[ir_.type_of(e.operands[0])].number.is_signed;
  const Register result =
      result_of(is_signed ? Opcode::convert_signed : Opcode::convert_unsigned, operands[0]);
  program_.code.back().type = ir_[e.type].number;
  return result;
}

Register Compiler::only(const ir::Expr& e, const Registers& operands) {
  const std::uint32_t keys = list({operands.begin() + 1, operands.end()});
  return at_every_level(ir_.type_of(e.operands[0]), result_of(Opcode::map_only, operands[0], keys));
}

Register Compiler::arithmetic(Op op, const ir::Expr& e) {
  const Registers sides = values(e.operands);
  const IntType type = ir_[ir_.type_of(e.operands[0])].number;
  const Register result = result_of(arithmetic_opcode(op, is_narrow(type)), sides[0], sides[1]);
  program_.code.back().op = op;
  program_.code.back().type = type;
  return result;
}

/// A chain of changes copies its map once.
Register Compiler::changed_map(const ir::Expr& e) {
  const Registers operands = values(e.operands);
  const Register map =
      changes_map(ir_[e.operands[0]]) ? operands[0] : result_of(Opcode::map_copy, operands[0]);
  e.is(Op::map_insert) ? emit(Opcode::map_put, map, operands[1], operands[2])
                       : emit(Opcode::map_erase, map, operands[1]);
  return map;
}

Register Compiler::query(ir::RouteId route, const ir::Expr& e) {
  const Registers arguments = values(e.operands);
  const bool reads_message = std::ranges::any_of(ir::roots_of(ir_[route].body), [&](ExprId root) {
    return (ir_[root].facts.flags & (ir::Facts::reads_sender | ir::Facts::reads_value)) != 0;
  });
  if (reads_message) {
    emit(Opcode::move, context_register(ContextField::sender), constant(ir::kTester));
    emit(Opcode::move, context_register(ContextField::value), constant(0));
  }
  return invoke(route, arguments);
}

Register Compiler::address_of(ir::EntityId entity, Registers identity) {
  const Word seed = ir::address_seed(ir_[entity].name);
  if (identity.empty()) return constant(ir::instance_address(seed, {}));
  const Register held = constant(seed);
  return result_of(Opcode::address_of, held, list(std::move(identity)));
}

}  // namespace cambrian::engine
