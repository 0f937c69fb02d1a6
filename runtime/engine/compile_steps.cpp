#include "engine/compiler.h"
#include "ir/world.h"

namespace cambrian::engine {
namespace {

using ir::ContextField;

constexpr Register kSelf = context_register(ContextField::self);

}  // namespace

void Compiler::compile_steps() {
  // An earlier case may have left these changed.
  Set<ContextField> changed;
  for (const ir::Step& step : test_.steps) {
    const auto* const set = step.as<ir::SetBlock>();
    if (set == nullptr || !changed.insert(set->field).second) continue;
    emit(Opcode::move, context_register(set->field), constant(ir::starting_value(set->field)));
  }
  for (const ir::Step& step : test_.steps) {
    program_.steps.push_back({.start = here()});
    std::visit([&](const auto& node) { on(node); }, step.node);
  }
  emit(Opcode::pass);
}

void Compiler::unless_jumped(Label& label, Opcode opcode) {
  emit(opcode);
  place(label);
}

void Compiler::on(const ir::Draw& n) {
  const auto input = std::ranges::find(test_.inputs, n.local, &ir::Input::local);
  DrawSite site{.input = static_cast<std::size_t>(input - test_.inputs.begin()),
                .target = fresh(),
                .has_range = n.range.has_value(),
                .likely_keys = values(n.likely_keys)};
  if (n.range) {
    site.low = value(n.range->low);
    site.high = value(n.range->high);
  }
  locals_[n.local] = site.target;
  emit(Opcode::draw, static_cast<std::uint32_t>(program_.draws.size()));
  program_.draws.push_back(std::move(site));
}

void Compiler::on(const ir::Assume& n) {
  Label holds;
  branch(n.condition, true, holds);
  unless_jumped(holds, Opcode::reject);
}

void Compiler::on(const ir::SetBlock& n) {
  emit(Opcode::move, context_register(n.field), value(n.value));
}
void Compiler::on(const ir::SetBalance& n) { emit(Opcode::set_balance, kSelf, value(n.value)); }
void Compiler::on(const ir::Pin& n) {
  on(ir::Write{.place = {.member = n.member}, .value = n.value});
}

void Compiler::fail_without_data() {
  program_.failures.emplace_back();
  emit(Opcode::fail, static_cast<std::uint32_t>(program_.failures.size() - 1));
}

void Compiler::fail_if_paid(Register value) {
  Label unpaid;
  jump(unpaid, Opcode::jump_if_equal, value, constant(0));
  fail_without_data();
  place(unpaid);
}

void Compiler::deploy(const Registers& arguments, Register value, bool pays) {
  const ir::Entity& entity = ir_[test_.subject];
  const auto after_identity =
      arguments.begin() + static_cast<std::ptrdiff_t>(entity.identity.size());
  if (subject_exists_) {
    fail_without_data();
    return;
  }
  emit(Opcode::move, kSelf, address_of(test_.subject, {arguments.begin(), after_identity}));
  if (pays && !ir_.deployments_accept_value) fail_if_paid(value);
  if (pays) emit(Opcode::pay, constant(ir::kTester), kSelf, value);
  emit(Opcode::clear_slots);
  for (std::size_t i = 0; i < entity.identity.size(); ++i)
    emit(Opcode::store, slot(entity.identity[i]), arguments[i]);
  for (const ir::MemberId member : entity.members) {
    if (ir_[member].initial)
      on(ir::Write{.place = {.member = member}, .value = ir_[member].initial});
  }
  if (entity.init) invoke(*entity.init, {after_identity, arguments.end()});
}

void Compiler::on(const ir::Call& n) {
  const Register sender = value(n.sender);
  const Register paid = value(n.value);
  const Registers arguments = values(n.arguments);
  program_.steps.back().operands = {sender, paid};
  append(program_.steps.back().operands, arguments);

  const bool pays = !ir_[n.value].is_zero();
  if (pays) emit(Opcode::fund, sender, paid);
  Label reverted;
  jump(reverted, n.may_revert ? Opcode::begin_try : Opcode::begin_call,
       n.route ? sender : constant(ir::kFactory), paid);
  if (!n.route) {
    deploy(arguments, paid, pays);
    subject_exists_ = subject_exists_ || !n.may_revert;
  } else {
    if (pays && ir_[*n.route].mutability != ir::Mutability::payable) fail_if_paid(paid);
    if (pays) emit(Opcode::pay, sender, kSelf, paid);
    const Register result = invoke(*n.route, arguments);
    if (n.result) locals_[*n.result] = result;
  }
  emit(Opcode::end_call);
  place(reverted);
}

void Compiler::on(const ir::Expect& n) {
  const ir::Expr& condition = ir_[n.condition];
  Label holds;
  if (condition.is_comparison() || condition.is(ir::Op::map_only)) {
    const Registers operands = program_.steps.back().operands = values(condition.operands);
    condition.is_comparison() ? compare(condition, operands, true, holds)
                              : jump(holds, Opcode::jump_if_true, only(condition, operands));
  } else {
    branch(n.condition, true, holds);
  }
  unless_jumped(holds, Opcode::unmet);
}

void Compiler::on(const ir::ExpectRevert& n) {
  const std::uint32_t expected = failure(n.failure);
  program_.steps.back().operands = program_.failures[expected].arguments;
  Label holds;
  jump(holds, Opcode::jump_if_reverted_with, expected);
  unless_jumped(holds, Opcode::unmet);
}

void Compiler::on(const ir::ExpectLogs& n) {
  program_.log_lists.push_back(map_each(n.logs, [&](const ir::Emit& log) {
    return LogCode{.event = log.event, .arguments = values(log.arguments)};
  }));
  Label holds;
  jump(holds, Opcode::jump_if_logged, static_cast<std::uint32_t>(program_.log_lists.size() - 1));
  unless_jumped(holds, Opcode::unmet);
}

}  // namespace cambrian::engine
