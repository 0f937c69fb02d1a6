#include "engine/compiler.h"

namespace cambrian::engine {
namespace {

using ir::ContextField;
using ir::ExprId;
using ir::Op;

bool is_narrow(IntType type) { return !type.is_signed && type.bits <= Word::kLimbBits; }

Opcode arithmetic_opcode(Op op, IntType type) {
  const bool narrow = is_narrow(type);
  if (!narrow && type.bits < Word::kBits) return Opcode::compute;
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

}  // namespace

Register Compiler::value(ExprId id) {
  const ir::Expr& e = ir_[id];
  return std::visit(
      Overloaded{
          [&](const ir::Literal& n) { return constant(n.value); },
          [&](const ir::Text& n) { return text(n.bytes); },
          [&](const ir::ConstantRef& n) {
            const auto known = named_constants_.find(n.constant);
            if (known != named_constants_.end()) return known->second;
            const Register held = value(ir_[n.constant].value);
            if (constants_.contains(held)) named_constants_[n.constant] = held;
            return held;
          },
          [&](const ir::LocalRef& n) {
            const Register held = locals_.at(n.local);
            return contains(test_.counters, n.local) ? result_of(Opcode::move, held) : held;
          },
          [&](const ir::MemberRef& n) {
            const Register base = e.operands.empty() ? frame_.base : base_of(value(e.operands[0]));
            return result_of(Opcode::load, base, slot(n.member));
          },
          [&](const ir::ContextRef& n) { return context(n.field); },
          [&](const ir::Primitive& n) { return primitive(id, n.op); },
          [&](const ir::Branch&) {
            const Register result = fresh();
            assign(result, id);
            return result;
          },
          [&](const ir::Let& n) {
            bind({n.local}, {value(e.operands[0])});
            return value(e.operands[1]);
          },
          [&](const ir::Apply& n) { return apply(n.function, values(e.operands)); },
          [&](const ir::Query& n) { return query(n.route, e); },
          [&](const ir::AddressOf& n) { return address_of(n.entity, values(e.operands)); },
          [&](const ir::Construct& n) {
            return construct(ir_[e.type], n.variant, values(e.operands));
          },
          [&](const ir::Project& n) { return field(value(e.operands[0]), n.field); },
          [&](const ir::Update& n) {
            const Registers operands = values(e.operands);
            return updated(e.type, operands[0], n.field, operands[1]);
          },
          [&](const ir::HasVariant&) { return truth_of(id); },
          [&](const ir::Fold& n) { return fold(n, e); },
      },
      e.node);
}

Registers Compiler::values(const ir::Exprs& ids) {
  return map_each(ids, [&](ExprId id) { return value(id); });
}

void Compiler::assign(Register target, ExprId id) {
  Label end;
  const std::size_t first_fork = program_.joins.size();
  // A chain of `else if`s shares one end.
  for (; ir_[id].as<ir::Branch>() != nullptr; id = ir_[id].operands[2]) {
    Label otherwise;
    branch(ir_[id].operands[0], false, otherwise);
    assign(target, ir_[id].operands[1]);
    jump(end, Opcode::jump);
    place(otherwise);
  }
  const Forks forks{first_fork, program_.joins.size()};
  emit(Opcode::move, target, value(id));
  place(end);
  join(forks);
}

Register Compiler::context(ContextField field) {
  if (field == ContextField::sender) return frame_.sender;
  if (field == ContextField::value) return frame_.value;
  if (field == ContextField::self) return frame_.self;
  if (field == ContextField::is_static) return frame_.is_static;
  if (field == ContextField::skips_from) return constant(test_.skips_from ? 1 : 0);
  // The block is fixed while a route runs, but a later step may change it.
  return in_route_ ? context_register(field) : result_of(Opcode::move, context_register(field));
}

Compiler::Forks Compiler::branch(ExprId condition, bool when, Label& target) {
  const ir::Expr& e = ir_[condition];
  const std::size_t first_fork = program_.joins.size();
  if (e.is(Op::logical_not)) {
    branch(e.operands[0], !when, target);
  } else if (e.is(Op::logical_and) || e.is(Op::logical_or)) {
    const bool decides = e.is(Op::logical_or);
    Label skip;
    branch(e.operands[0], decides, decides == when ? target : skip);
    branch(e.operands[1], when, target);
    place(skip);
  } else if (e.is_comparison()) {
    const Registers sides = values(e.operands);
    compare(e.as<ir::Primitive>()->op, ir_.type_of(e.operands[0]), sides[0], sides[1], when,
            target);
  } else if (const auto* const test = e.as<ir::HasVariant>()) {
    const Register tag = field(value(e.operands[0]), std::nullopt);
    compare(Op::equal, ir::kU8, tag, constant(test->variant), when, target);
  } else if (const Register held = value(condition); held != constant(when ? 0 : 1)) {
    jump(target, when ? Opcode::jump_if_true : Opcode::jump_if_false, held);
  }
  return {first_fork, program_.joins.size()};
}

void Compiler::compare(Op op, ir::TypeId type, Register left, Register right, bool when,
                       Label& target) {
  if (!when) op = ir::opposite(op);
  if (!ir_[type].is_word() && !ir_[type].is_text()) {
    compare_structures(type, left, right, op == Op::equal, target);
    return;
  }
  const IntType number = ir_[type].is_text() ? IntType{Word::kLimbBits} : ir_[type].number;
  if (op == Op::greater || op == Op::less_equal) std::swap(left, right);
  jump(target, jump_opcode(op, is_narrow(number)), left, right);
  program_.code.back().type = number;
}

/// Jumps if the equality of the two is `when`. The search can see into one made field by field.
void Compiler::compare_structures(ir::TypeId id, Register left, Register right, bool when,
                                  Label& target) {
  constexpr std::uint32_t kLargestUnrolled = 16;
  const ir::Type& type = ir_[id];
  if (!type.is_structure() || type.size > kLargestUnrolled) {
    jump(target, when ? Opcode::jump_if_true : Opcode::jump_if_false,
         result_of(Opcode::equal, left, right, static_cast<std::uint32_t>(id)));
    return;
  }
  Label differs;
  const auto compare_part = [&](ir::TypeId part, std::optional<std::size_t> position) {
    const Register first = field(left, position);
    compare(Op::equal, part, first, field(right, position), false, when ? differs : target);
  };
  if (type.has_tag()) compare_part(ir::kU8, std::nullopt);
  for (std::size_t i = 0; i < type.fields.size(); ++i) compare_part(type.fields[i].type, i);
  if (when) jump(target, Opcode::jump);
  place(differs);
}

Register Compiler::truth_of(ExprId condition) {
  const Register result = result_of(Opcode::move, constant(0));
  Label end;
  const Forks forks = branch(condition, false, end);
  emit(Opcode::move, result, constant(1));
  place(end);
  join(forks);
  return result;
}

Register Compiler::primitive(ExprId id, Op op) {
  const ir::Expr& e = ir_[id];
  if (op < Op::equal) return arithmetic(op, e);
  if (op <= Op::logical_not) return truth_of(id);
  if (op == Op::keccak) {
    if (const std::optional<Register> hash = hash_of_words(ir_[e.operands[0]])) return *hash;
  }
  const Registers operands = values(e.operands);
  if (op == Op::convert) return convert(id, operands[0]);
  if (op == Op::balance) return result_of(Opcode::balance, operands[0]);
  if (op == Op::block_hash) return result_of(Opcode::block_hash, operands[0]);
  if (op >= Op::size && op <= Op::unwrap && op != Op::map_only) return on_collection(e, operands);
  return result_of(Opcode::evaluate, list(operands), static_cast<std::uint32_t>(id));
}

Register Compiler::arithmetic(Op op, const ir::Expr& e) {
  const Registers sides = values(e.operands);
  const IntType type = ir_[ir_.type_of(e.operands[0])].number;
  const Register result = result_of(arithmetic_opcode(op, type), sides[0], sides[1]);
  program_.code.back().op = op;
  program_.code.back().type = type;
  return result;
}

Register Compiler::convert(ExprId id, Register operand) {
  const ir::Expr& e = ir_[id];
  const ir::Type& from = ir_[ir_.type_of(e.operands[0])];
  if ((from.kind == ir::TypeKind::vector) != (ir_[e.type].kind == ir::TypeKind::vector)) {
    return result_of(Opcode::evaluate, list({operand}), static_cast<std::uint32_t>(id));
  }
  // A number is the same word at every type that holds it.
  if (!from.is_word() || ir_.own_failures(e) == 0) return operand;
  const Register result =
      result_of(from.number.is_signed ? Opcode::convert_signed : Opcode::convert_unsigned, operand);
  program_.code.back().type = ir_[e.type].number;
  return result;
}

std::optional<Register> Compiler::hash_of_words(const ir::Expr& bytes) {
  const auto is_encoded_as_it_is = [&](ExprId part) {
    const ir::Type& type = ir_[ir_.type_of(part)];
    return type.is_word() && (type.number.bits == Word::kBits ||
                              (bytes.is(Op::encode) && type.kind != ir::TypeKind::fixed_bytes));
  };
  if (!bytes.is(Op::encode) && !bytes.is(Op::pack)) return std::nullopt;
  if (!std::ranges::all_of(bytes.operands, is_encoded_as_it_is)) return std::nullopt;
  return built(Opcode::hash_words, values(bytes.operands));
}

}  // namespace cambrian::engine
