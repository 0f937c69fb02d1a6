#include "engine/compiler.h"
#include "engine/heap.h"

/// Structures, collections and the loops over them.
namespace cambrian::engine {

using ir::Op;

/// Without a position, it is the variant.
Register Compiler::field(Register structure, std::optional<std::size_t> position) {
  return result_of(Opcode::cell, structure,
                   position ? static_cast<std::uint32_t>(*position + 1) : 0);
}

Register Compiler::construct(const ir::Type& type, std::size_t variant, const Registers& payload) {
  Registers row(1 + type.fields.size(), constant(0));
  row[0] = constant(variant);
  std::ranges::copy(payload,
                    row.begin() + static_cast<std::ptrdiff_t>(payload_start(type, variant)));
  return built(Opcode::construct, std::move(row));
}

Register Compiler::updated(ir::TypeId type, Register structure, std::size_t position,
                           Register part) {
  const ir::Type& record = ir_[ir_.unboxed(type)];
  Registers fields;
  for (std::size_t i = 0; i < record.fields.size(); ++i) {
    fields.push_back(i == position ? part : field(structure, i));
  }
  return construct(record, 0, fields);
}

Register Compiler::size_of(ir::TypeId type, Register sized) {
  return result_of(ir_[type].is_text() ? Opcode::text_size : Opcode::size, sized);
}

void Compiler::demand_less(Register low, Register high, Panic panic) {
  Label holds;
  compare(Op::less, ir::kU256, low, high, true, holds);
  fail_with({.kind = ir::Failure::Kind::panic, .arguments = {constant(index_of(panic))}});
  place(holds);
}

Register Compiler::on_collection(const ir::Expr& e, const Registers& operands) {
  const ir::TypeId type = ir_.type_of(e.operands[0]);
  const Register whole = operands[0];
  if (e.is(Op::index) || e.is(Op::replace)) {
    demand_less(operands[1], size_of(type, whole), Panic::out_of_bounds);
  }
  switch (e.as<ir::Primitive>()->op) {
    case Op::size: return size_of(type, whole);
    case Op::map_get: return result_of(Opcode::map_get, whole, operands[1]);
    case Op::map_has: return result_of(Opcode::map_has, whole, operands[1]);
    case Op::map_insert: return result_of(Opcode::map_put, whole, operands[1], operands[2]);
    case Op::map_remove: return result_of(Opcode::map_erase, whole, operands[1]);
    case Op::vector: return built(Opcode::vector, operands);
    case Op::index:
      return result_of(ir_[type].is_text() ? Opcode::byte_at : Opcode::item_at, whole, operands[1]);
    case Op::check_index: demand_less(operands[0], operands[1], Panic::out_of_bounds); return whole;
    case Op::push:
    case Op::append: return result_of(Opcode::push, whole, operands[1]);
    case Op::replace: return result_of(Opcode::replace, whole, operands[1], operands[2]);
    case Op::unwrap:
      demand_less(constant(ir::kNone), field(whole, std::nullopt), Panic::no_payload);
      return field(whole, 0);
    default: throw std::logic_error("a range is not the source of a loop");
  }
}

void Compiler::loop(ir::ExprId source, const ir::Round& round, const std::function<void()>& prepare,
                    const std::function<void(Label&)>& guard, const std::function<void()>& body) {
  const bool is_range = ir_[source].is(Op::range);
  const Registers given = is_range ? values(ir_[source].operands) : Registers{value(source)};
  prepare();
  const Register position = result_of(Opcode::move, constant(0));
  const Register cursor = is_range ? result_of(Opcode::move, given[0]) : position;
  const Register limit = is_range ? given[1] : result_of(Opcode::size, given[0]);
  const std::size_t first_fork = program_.joins.size();
  const std::uint32_t top = here();
  known_.forget();
  Label end;
  compare(Op::less, is_range ? ir_[ir_.type_of(source)].value : ir::kU64, cursor, limit, false,
          end);
  bind({round.position}, {position});
  guard(end);
  const Forks forks{first_fork, program_.joins.size()};
  const std::uint32_t charge = here();
  emit(Opcode::round, position);
  if (round.key) bind({*round.key}, {result_of(Opcode::key_at, given[0], position)});
  bind({round.item}, {is_range ? cursor : result_of(Opcode::item_at, given[0], position)});
  body();
  emit(Opcode::increment, position);
  if (is_range) emit(Opcode::increment, cursor);
  emit(Opcode::jump, 0, 0, top);
  program_.code[charge].b = here() - top;
  place(end);
  join(forks);
}

Register Compiler::fold(const ir::Fold& n, const ir::Expr& e) {
  const Register accumulator = fresh();
  loop(
      e.operands[0], n.round,
      [&] {
        assign(accumulator, e.operands[1]);
        bind({n.accumulator}, {accumulator});
      },
      [&](Label& end) { branch(e.operands[2], false, end); },
      [&] { assign(accumulator, e.operands[3]); });
  return accumulator;
}

}  // namespace cambrian::engine
