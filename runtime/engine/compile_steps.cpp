#include "engine/compiler.h"
#include "ir/walk.h"

namespace cambrian::engine {

void Compiler::compile_case() {
  for (const ir::LocalId counter : test_.counters) {
    program_.variables.push_back(fresh());
    bind({counter}, {program_.variables.back()});
  }
  inputs_ = &test_.inputs;
  compile_steps(test_.steps);
  for (const ir::ScriptedMove& move : test_.script) program_.script.push_back(values(move.inputs));
  if (test_.is_invariant()) jump(checks_, Opcode::jump);
  program_.set_up.length = here();
  for (const ir::Action& action : test_.actions) {
    const std::uint32_t start = here();
    inputs_ = &action.inputs;
    move_has_changed_ = false;
    known_.forget();
    compile_steps(action.steps);
    end_move(Outcome::passed);
    program_.actions.push_back({.start = start, .length = here() - start});
  }
  place(checks_);
  compile_steps(test_.checks);
  emit(Opcode::pass);
}

void Compiler::compile_steps(const ir::Steps& steps) {
  for (const ir::Step& step : steps) {
    program_.steps.push_back({.start = here()});
    std::visit([&](const auto& node) { this->on(node); }, step.node);
  }
}

/// Evaluates one of the operands that explain the step.
Register Compiler::noted(ir::ExprId id) {
  const Register held = value(id);
  program_.steps.back().operands.push_back(held);
  program_.steps.back().types.push_back(ir_.type_of(id));
  return held;
}

/// The checks held before the move, so they need not run again if it has changed nothing.
void Compiler::end_move(Outcome outcome) {
  const bool needs_checks = outcome == Outcome::passed || move_has_changed_;
  jump(checks_, Opcode::end_move, static_cast<std::uint32_t>(outcome), needs_checks ? 1 : 0);
}

void Compiler::unless_jumped(Label& label, Opcode opcode) {
  emit(opcode);
  place(label);
}

void Compiler::on(const ir::Draw& n) {
  const auto input = std::ranges::find(*inputs_, n.local, &ir::Input::local);
  DrawSite site{.input = static_cast<std::size_t>(input - inputs_->begin()),
                .has_range = n.range.has_value(),
                .likely_keys = values(n.likely_keys),
                .likely_types = ir_.types_of(n.likely_keys),
                .is_duration = n.is_duration};
  if (n.range) {
    site.low = value(n.range->low);
    site.high = value(n.range->high);
  }
  if (n.among) site.among = value(*n.among);
  site.target = result_of(Opcode::draw, static_cast<std::uint32_t>(program_.draws.size()));
  bind({n.local}, {site.target});
  program_.draws.push_back(std::move(site));
}

void Compiler::on(const ir::Assume& n) {
  Label holds;
  branch(n.condition, true, holds);
  unless_jumped(holds, Opcode::reject);
}

void Compiler::on(const ir::Skip& n) {
  Label goes_on;
  branch(n.condition, false, goes_on);
  end_move(Outcome::skipped);
  place(goes_on);
}

void Compiler::on(const ir::Assign& n) {
  assign(locals_.at(n.local), n.value);
  move_has_changed_ = true;
}

void Compiler::on(const ir::SetBlock& n) {
  const Register changed = context_register(n.field);
  if (!contains(program_.variables, changed)) program_.variables.push_back(changed);
  emit(Opcode::move, changed, noted(n.value));
  move_has_changed_ = true;
}

void Compiler::on(const ir::SetBalance& n) {
  const Register destination = noted(n.destination);
  emit(Opcode::set_balance, destination, noted(n.value));
  move_has_changed_ = true;
}

void Compiler::on(const ir::Pin& n) {
  const Register base = base_of(noted(n.destination));
  emit(Opcode::store, noted(n.value), base, slot(n.member));
  move_has_changed_ = true;
}

void Compiler::on(const ir::Call& n) {
  Frame callee{.self = noted(n.destination),
               .sender = noted(n.sender),
               .value = noted(n.value),
               .is_static = constant(0)};
  const Registers arguments = map_each(n.arguments, [&](ir::ExprId id) { return noted(id); });
  if (callee.value != constant(0)) {
    emit(Opcode::fund, callee.sender, callee.value);
    move_has_changed_ = true;
  }
  const unsigned flags = (n.route ? unsigned{calls_route} : 0U) |
                         (n.keeps_logs ? unsigned{keeps_logs} : 0U) |
                         (n.keeps_effects ? unsigned{keeps_effects} : 0U);
  const bool may_revert = n.on_revert != ir::Call::OnRevert::fail;
  Label reverted;
  jump(reverted, may_revert ? Opcode::begin_try : Opcode::begin_call, flags);
  Register result = 0;
  if (n.route) {
    result = transact(*n.route, n.destination, arguments, callee);
  } else {
    const auto identity_end = arguments.begin() + std::ssize(ir_[n.entity].identity);
    result = callee.self = address_of(n.entity, {arguments.begin(), identity_end});
    callee.base = fresh();
    callee.depth = constant(1);
    deploy(n.entity, arguments, callee);
    if (n.on_revert != ir::Call::OnRevert::go_on) bases_[result] = callee.base;
  }
  emit(Opcode::end_call, result);
  if (n.result) bind({*n.result}, {result});
  if (may_revert) handle_revert(n, result, reverted);
}

void Compiler::handle_revert(const ir::Call& n, Register result, Label& reverted) {
  const bool goes_on = n.on_revert == ir::Call::OnRevert::go_on;
  const Register kept = goes_on ? result_of(Opcode::move, result) : result;
  const Register flag = goes_on ? result_of(Opcode::move, constant(0)) : 0;
  Label end;
  jump(end, Opcode::jump);
  place(reverted);
  if (goes_on) {
    emit(Opcode::move, kept, constant(0));
    emit(Opcode::move, flag, constant(1));
    program_.steps.back().reverted = flag;
  } else {
    n.on_revert == ir::Call::OnRevert::reject ? emit(Opcode::reject) : end_move(Outcome::reverted);
  }
  place(end);
  if (n.result) bind({*n.result}, {kept});
  if (n.reverted) bind({*n.reverted}, {flag});
}

void Compiler::on(const ir::Expect& n) {
  const ir::Expr& condition = ir_[n.condition];
  Label holds;
  if (condition.is_comparison() || condition.is(ir::Op::map_only)) {
    const Registers sides = map_each(condition.operands, [&](ir::ExprId id) { return noted(id); });
    if (condition.is_comparison()) {
      compare(condition.as<ir::Primitive>()->op, ir_.type_of(condition.operands[0]), sides[0],
              sides[1], true, holds);
    } else {
      jump(holds, Opcode::jump_if_true,
           result_of(Opcode::evaluate, list(sides), static_cast<std::uint32_t>(n.condition)));
    }
  } else {
    branch(n.condition, true, holds);
  }
  unless_jumped(holds, Opcode::unmet);
}

void Compiler::expect_that(Opcode test, std::size_t number) {
  Label holds;
  jump(holds, Opcode::jump_if_true, result_of(test, static_cast<std::uint32_t>(number)));
  unless_jumped(holds, Opcode::unmet);
}

void Compiler::on(const ir::ExpectRevert& n) {
  const std::uint32_t expected = failure(n.failure);
  program_.steps.back().operands = program_.failures[expected].arguments;
  program_.steps.back().types = ir_.types_of(n.failure.arguments);
  expect_that(Opcode::reverted_with, expected);
}

void Compiler::on(const ir::ExpectLogs& n) {
  program_.log_lists.push_back(map_each(n.logs, [&](const ir::Emit& log) {
    return LogCode{.event = log.event, .arguments = values(log.arguments)};
  }));
  expect_that(Opcode::logged, program_.log_lists.size() - 1);
}

void Compiler::on(const ir::ExpectEffects& n) {
  const auto given = [&](const std::optional<ir::ExprId>& id) {
    return id ? std::optional{value(*id)} : std::nullopt;
  };
  program_.effect_lists.push_back(map_each(n.patterns, [&](const ir::EffectPattern& pattern) {
    return EffectCode{.destination = given(pattern.destination),
                      .data = given(pattern.data),
                      .value = given(pattern.value)};
  }));
  expect_that(Opcode::had_effects, program_.effect_lists.size() - 1);
}

}  // namespace cambrian::engine
