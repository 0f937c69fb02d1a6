#include "lower/steps.h"

#include "ir/walk.h"
#include "ir/world.h"
#include "lower/inputs.h"
#include "lower/views.h"

namespace cambrian::lower {

using checked::ContextKey;
using ir::ContextField;
using ir::ExprId;
using OnRevert = ir::Call::OnRevert;

StepLowerer::StepLowerer(ir::Module& ir, const checked::Steps& steps, Subject subject, bool draws,
                         Storing storing)
    : ir_(ir),
      steps_(steps),
      subject_(std::move(subject)),
      draws_(draws),
      storing_(storing),
      tester_(ir.literal(ir::kAddress, ir::kTester)),
      nothing_(ir.literal(ir::kU256, 0)),
      sender_(tester_),
      carried_(nothing_) {}

void StepLowerer::add(const checked::Step& step) {
  span_ = step.span;
  in_expectation_ = step.as<ir::Expect>() != nullptr || step.as<ir::ExpectRevert>() != nullptr ||
                    step.as<ir::ExpectEffects>() != nullptr;
  std::visit(
      [&](const auto& node) {
        if constexpr (requires { this->on(node); }) {
          this->on(node);
        } else {
          this->push(node);
        }
      },
      step.node);
  in_expectation_ = false;
}

void StepLowerer::lower(std::size_t position) {
  position_ = position;
  add(steps_[position]);
}

void StepLowerer::lower_all() {
  for (std::size_t i = 0; i < steps_.size(); ++i) lower(i);
}

void StepLowerer::set_first_value(ExprId value, Span span) {
  span_ = span;
  first_call_value_ = hold("value", value);
}

ir::Steps StepLowerer::finish() {
  expect_logs();
  return std::move(out_);
}

void StepLowerer::push(decltype(ir::Step::node) node) {
  ir::Step step{.node = std::move(node), .span = span_};
  ir::for_each_operand(step, [&](ExprId& id) {
    id = in_context(id);
    // Without this, `m.get(k)` would fetch the whole of `m` from the contract.
    if (storing_ == Storing::in_place && ir_[id].facts.has(ir::Facts::reads_state))
      id = Views(ir_).value(id);
  });
  out_.push_back(std::move(step));
}

/// Replaces reads of the current sender, the value and the subject's balance.
ExprId StepLowerer::in_context(ExprId root) {
  const auto is_field = [&](ExprId id, ContextField field) {
    return ir_[id].node == ir::ExprNode{ir::ContextRef{field}};
  };
  return ir::rewrite(ir_, root, [&](ExprId id) -> std::optional<ExprId> {
    const ir::Expr& expr = ir_[id];
    if (!expr.facts.has(ir::Facts::reads_context)) return id;
    if (is_field(id, ContextField::sender)) return sender_;
    if (is_field(id, ContextField::value))
      return in_expectation_ ? carried_ : value_for(next_call());
    if (!expr.is(ir::Op::balance) || !is_field(expr.operands[0], ContextField::self))
      return std::nullopt;
    return current_ ? ir::with_operands(ir_, id, {ir_.convert(*current_, ir::kAddress)}) : nothing_;
  });
}

/// Evaluates an expression here, for use in later steps.
ExprId StepLowerer::hold(const std::string& name, ExprId value) {
  value = in_context(value);
  if (is_stable(ir_, value) && !ir_[value].facts.has(ir::Facts::reads_context)) return value;
  const ir::Bind bound = ir_.bind(name, value);
  push(bound);
  return ir_.read(bound.local);
}

const checked::Call* StepLowerer::next_call() const {
  for (std::size_t i = position_; i < steps_.size(); ++i) {
    if (const auto* const call = steps_[i].as<checked::Call>()) return call;
  }
  return nullptr;
}

ExprId StepLowerer::value_for(const checked::Call* call) const {
  if (step_value_) return *step_value_;
  return call == nullptr || call->route ? first_call_value_.value_or(nothing_) : nothing_;
}

void StepLowerer::on(const ir::Assume& step) {
  if (draws_) push(step);
}

/// The sides of `&&` are expected one by one, so that a failure names the one at fault.
void StepLowerer::on(const ir::Expect& step) {
  const ir::Expr& condition = ir_[step.condition];
  if (!condition.is(ir::Op::logical_and)) {
    push(step);
    return;
  }
  for (const ExprId side : condition.operands) {
    if (ir_[side].span != Span{}) span_ = ir_[side].span;
    on(ir::Expect{side});
  }
}

void StepLowerer::on(const ir::Emit& step) {
  // It belongs to the next call, or to the last one if none follows.
  in_expectation_ = next_call() == nullptr;
  if (logs_.logs.empty()) logs_span_ = span_;
  ir::Emit log{.event = step.event};
  for (const ExprId argument : step.arguments) {
    log.arguments.push_back(hold(ir_[step.event].fields[log.arguments.size()].name, argument));
  }
  logs_.logs.push_back(std::move(log));
}

void StepLowerer::expect_logs() {
  if (logs_.logs.empty()) return;
  std::get<ir::Call>(out_[latest_call_].node).keeps_logs = true;
  span_ = logs_span_;
  push(std::exchange(logs_, {}));
}

void StepLowerer::on(ir::ExpectEffects step) {
  for (ir::EffectPattern& pattern : step.patterns) {
    if (pattern.destination) pattern.destination = hold("destination", *pattern.destination);
    if (pattern.value) pattern.value = hold("value", *pattern.value);
    if (pattern.data) pattern.data = hold("data", *pattern.data);
  }
  std::get<ir::Call>(out_[latest_call_].node).keeps_effects = true;
  push(std::move(step));
}

void StepLowerer::on(checked::Range range) {
  range.low = in_context(range.low);
  range.high = in_context(range.high);
  for (ir::Step& step : draw_from_range(ir_, range)) push(std::move(step.node));
}

void StepLowerer::on(const checked::SetContext& step) {
  const auto set_block = [&](ContextField field) {
    push(ir::SetBlock{.field = field, .value = ir_.convert(step.value, ir::kU64)});
  };
  const auto wide = [&] { return ir_.convert(step.value, ir::kU256); };
  switch (step.key) {
    case ContextKey::sender: sender_ = hold("sender", step.value); break;
    case ContextKey::value: step_value_ = hold("value", wide()); break;
    case ContextKey::timestamp: set_block(ContextField::timestamp); break;
    case ContextKey::block_number: set_block(ContextField::block_number); break;
    case ContextKey::chain_id: set_block(ContextField::chain_id); break;
    case ContextKey::balance:
      if (current_) {
        push(ir::SetBalance{.destination = ir_.convert(*current_, ir::kAddress), .value = wide()});
      } else {
        first_balance_ = hold("balance", wide());
      }
      break;
  }
}

ir::Call StepLowerer::deployment(ir::EntityId entity, const Pins& pins,
                                 const ir::Exprs& arguments) {
  ir::Call call{.entity = entity,
                .destination = ir_.literal(ir::kAddress, ir::kFactory),
                .sender = tester_,
                .value = nothing_};
  call.arguments = map_each(ir_[entity].identity, [&](ir::MemberId member) {
    const auto* const pin = checked::find_setting(pins, member);
    return pin != nullptr && pin->value ? *pin->value : ir_.literal(ir_[member].type, 0);
  });
  append(call.arguments, arguments);
  return call;
}

/// Follows the construction of an instance.
void StepLowerer::write_pins(ir::EntityId entity, ir::LocalId instance, const Pins& pins) {
  const ExprId destination = ir_.read(instance);
  for (const auto& pin : pins) {
    span_ = pin.span;
    if (!pin.value || ir_[pin.key].is_identity) continue;
    push(ir::Pin{.destination = destination, .member = pin.key, .value = *pin.value});
  }
  if (entity != subject_.entity || (current_ && !subject_.instance)) return;
  current_ = destination;
  if (const std::optional<ExprId> balance = std::exchange(first_balance_, std::nullopt)) {
    on(checked::SetContext{.key = ContextKey::balance, .value = *balance});
  }
}

void StepLowerer::on(const checked::Deploy& step) {
  Pins pins = step.pins;
  // They see the world as it is before the deployment.
  for (auto& pin : pins) {
    if (pin.value && ir_[*pin.value].facts.has(ir::Facts::kReadsWorld))
      pin.value = hold(pin.name, *pin.value);
  }
  if (step.instance == subject_.instance)
    pins = checked::merge(ir_, step.entity, {.pins = subject_.pins}, {.pins = pins}).pins;
  ir::Call call = deployment(step.entity, pins, step.arguments);
  call.result = step.instance;
  push(std::move(call));
  write_pins(step.entity, step.instance, pins);
}

void StepLowerer::on(const checked::Call& step) {
  ir::Call call = step.route ? ir::Call{.entity = step.entity,
                                        .route = step.route,
                                        .destination = hold("target", step.destination),
                                        .sender = sender_,
                                        .arguments = step.arguments}
                             : deployment(step.entity, subject_.pins, step.arguments);
  carried_ = call.value = value_for(&step);
  call.result = step.result;
  call.reverted = step.reverted;
  call.on_revert = step.on_revert == OnRevert::reject && !draws_ ? OnRevert::fail : step.on_revert;
  latest_call_ = out_.size();
  push(std::move(call));
  step_value_.reset();
  if (step.route) first_call_value_.reset();
  // Logs that are expected after the last call join those before it, to be matched in one order.
  ++position_;
  if (next_call() != nullptr) expect_logs();
  if (!step.route && step.result) write_pins(step.entity, *step.result, subject_.pins);
}

}  // namespace cambrian::lower
