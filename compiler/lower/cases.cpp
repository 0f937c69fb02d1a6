#include "lower/cases.h"

#include "ir/walk.h"
#include "ir/world.h"
#include "lower/inputs.h"
#include "lower/map_views.h"

namespace cambrian::lower {
namespace {

using checked::ContextKey;
using ir::ContextField;
using ir::ExprId;
using Role = ir::Input::Role;

/// How a `*` entry of `ctx` is drawn.
ir::Local starred_local(ContextKey key) {
  switch (key) {
    case ContextKey::sender: return {.name = "sender", .type = ir::kAddress};
    case ContextKey::value: return {.name = "value", .type = ir::kU128};
    case ContextKey::timestamp: return {.name = "timestamp", .type = ir::kU64};
    case ContextKey::block_number: return {.name = "blockNumber", .type = ir::kU64};
    case ContextKey::chain_id: return {.name = "chainId", .type = ir::kU64};
    case ContextKey::balance: break;
  }
  return {.name = "balance", .type = ir::kU128};
}

/// Lays out one case. The body is a straight line, so the sender, the value and whether the subject
/// exists are known at each step, and no consumer has to keep track of them.
class CaseLowerer {
 public:
  CaseLowerer(ir::Module& ir, const checked::Property& property, const checked::Instance& instance,
              bool draws, ir::Case& out)
      : ir_(ir),
        property_(property),
        instance_(instance),
        draws_(draws),
        out_(out),
        start_(checked::merge(ir, out.subject, property.start, instance.start)),
        span_(out.span),
        tester_(ir.literal(ir::kAddress, ir::kTester)),
        nothing_(ir.literal(ir::kU256, 0)),
        sender_(tester_),
        carried_(nothing_) {}

  void run() {
    fix_parameters();
    fix_stars();
    const std::vector<bool> is_early = early_steps();
    for (std::size_t i = 0; i < is_early.size(); ++i) {
      if (is_early[i]) lower_step(i);
    }
    apply_context();
    const auto calls_init = [](const checked::Step& step) {
      return step.as<checked::Call>() != nullptr && !step.as<checked::Call>()->route;
    };
    if (std::ranges::none_of(property_.steps, calls_init)) construct_by_default();
    for (std::size_t i = 0; i < is_early.size(); ++i) {
      if (!is_early[i]) lower_step(i);
    }
    expect_logs();
  }

 private:
  using Node = decltype(ir::Step::node);

  void add(Node node) {
    ir::Step step{.node = std::move(node), .span = span_};
    ir::for_each_operand(step, [&](ExprId& id) { id = in_context(id); });
    out_.steps.push_back(std::move(step));
  }

  /// Replaces reads of the current sender and value.
  ExprId in_context(ExprId root) {
    return ir::rewrite(ir_, root, [&](ExprId id) -> std::optional<ExprId> {
      const ir::Expr& expr = ir_[id];
      if (!expr.facts.has(ir::Facts::reads_context)) return id;
      if (expr.node == ir::ExprNode{ir::ContextRef{ContextField::sender}}) return sender_;
      if (expr.node == ir::ExprNode{ir::ContextRef{ContextField::value}})
        return in_expectation_ ? carried_ : next_value();
      const bool reads_subject_balance =
          expr.is(ir::Op::balance) &&
          ir_[expr.operands[0]].node == ir::ExprNode{ir::ContextRef{ContextField::self}};
      if (reads_subject_balance && !subject_exists_) return nothing_;
      return std::nullopt;
    });
  }

  /// Evaluates an expression here, for use in later steps.
  ExprId hold(const std::string& name, ExprId value) {
    value = in_context(value);
    if (is_stable(ir_, value) && !ir_[value].facts.has(ir::Facts::reads_context)) return value;
    const ir::Bind bound = ir_.bind(name, value);
    add(bound);
    return ir_.read(bound.local);
  }

  void fix_parameters() {
    if (!draws_) {
      for (const ir::Bind& bound : instance_.bindings) add(bound);
      return;
    }
    for (const ir::LocalId local : property_.parameters) {
      out_.inputs.push_back({.role = Role::parameter, .name = ir_[local].name, .local = local});
      if (std::ranges::find(instance_.ranges, local, &checked::Range::parameter) ==
          instance_.ranges.end()) {
        add(ir::Draw{.local = local});
      }
    }
    for (const checked::Range& range : instance_.ranges)
      append(out_.steps, draw_from_range(ir_, range));
  }

  /// Gives each `*` an input as its value. A `test` has none, and leaves those targets alone.
  void fix_stars() {
    std::vector<ir::LocalId> maps;
    const auto draw = [&](Role role, const std::string& name, ir::Local declared) {
      const ir::LocalId local = ir_.locals.add(std::move(declared));
      out_.inputs.push_back({.role = role, .name = name, .local = local});
      ir_.is_map(ir_[local].type) ? maps.push_back(local) : add(ir::Draw{.local = local});
      return ir_.read(local);
    };
    if (!draws_) return;
    for (auto& pin : start_.pins) {
      if (!pin.value)
        pin.value = draw(Role::member, pin.name, {.name = pin.name, .type = ir_[pin.key].type});
    }
    for (auto& entry : start_.context) {
      if (entry.value) continue;
      const ExprId drawn = draw(Role::context, entry.name, starred_local(entry.key));
      entry.value = ir_.type_of(drawn) == ir::kU128 ? ir_.convert(drawn, ir::kU256) : drawn;
    }
    // Maps come last, so that the other inputs can be their keys.
    for (const ir::LocalId local : maps) add(ir::Draw{.local = local});
  }

  /// The input-only `assume`s, and the `let`s that they or the starting values need.
  [[nodiscard]] std::vector<bool> early_steps() const {
    Set<ir::LocalId> needed;
    const auto need = [&](std::optional<ExprId> value) {
      if (!value) return;
      for (const ir::LocalId local : ir::free_locals(ir_, *value)) needed.insert(local);
    };
    for (const auto& pin : start_.pins) need(pin.value);
    for (const auto& entry : start_.context) need(entry.value);
    std::vector<bool> is_early(property_.steps.size());
    for (std::size_t i = is_early.size(); i-- > 0;) {
      const checked::Step& step = property_.steps[i];
      if (!step.is_input_only) continue;
      const auto* const bound = step.as<ir::Bind>();
      is_early[i] = bound == nullptr ? draws_ : needed.contains(bound->local);
      if (is_early[i]) need(bound == nullptr ? step.as<ir::Assume>()->condition : bound->value);
    }
    return is_early;
  }

  void apply_context() {
    for (const auto& entry : start_.context) {
      if (!entry.value) continue;
      span_ = entry.span;
      if (entry.key == ContextKey::value) {
        first_call_value_ = hold("value", *entry.value);
      } else {
        on(checked::SetContext{.key = entry.key, .value = *entry.value});
      }
    }
  }

  void construct_by_default() {
    span_ = out_.span;
    const ir::Entity& entity = ir_[out_.subject];
    checked::Call call;
    if (entity.init) {
      call.arguments = map_each(ir_[*entity.init].parameters,
                                [&](ir::LocalId local) { return ir_.literal(ir_[local].type, 0); });
    }
    on(call);
  }

  void lower_step(std::size_t position) {
    const checked::Step& step = property_.steps[position];
    position_ = position;
    span_ = step.span;
    in_expectation_ = step.as<ir::Expect>() != nullptr || step.as<ir::ExpectRevert>() != nullptr;
    std::visit([&](const auto& node) { on(node); }, step.node);
    in_expectation_ = false;
  }

  [[nodiscard]] const checked::Call* next_call() const {
    for (std::size_t i = position_; i < property_.steps.size(); ++i) {
      if (const auto* const call = property_.steps[i].as<checked::Call>()) return call;
    }
    return nullptr;
  }

  [[nodiscard]] ExprId value_for(const checked::Call* call) const {
    if (step_value_) return *step_value_;
    return call == nullptr || call->route ? first_call_value_.value_or(nothing_) : nothing_;
  }
  [[nodiscard]] ExprId next_value() const { return value_for(next_call()); }

  void on(const ir::Bind& step) { add(step); }
  void on(const ir::ExpectRevert& step) { add(step); }

  void on(const ir::Assume& step) {
    if (draws_) add(step);
  }

  /// The sides of `&&` are expected one by one, so that a failure names the one at fault.
  void on(const ir::Expect& step) {
    const ir::Expr& condition = ir_[step.condition];
    if (!condition.is(ir::Op::logical_and)) {
      add(step);
      return;
    }
    for (const ExprId side : condition.operands) {
      span_ = ir_[side].span;
      on(ir::Expect{side});
    }
  }

  void on(const ir::Emit& step) {
    // It belongs to the next call, or to the last one if none follows.
    in_expectation_ = next_call() == nullptr;
    if (logs_.logs.empty()) logs_span_ = span_;
    ir::Emit log{.event = step.event};
    for (std::size_t i = 0; i < step.arguments.size(); ++i) {
      log.arguments.push_back(hold(ir_[step.event].fields[i].name, step.arguments[i]));
    }
    logs_.logs.push_back(std::move(log));
  }

  void expect_logs() {
    if (logs_.logs.empty()) return;
    std::get<ir::Call>(out_.steps[latest_call_].node).keeps_logs = true;
    span_ = logs_span_;
    add(std::exchange(logs_, {}));
  }

  void on(const checked::SetContext& step) {
    const auto set_block = [&](ContextField field) {
      add(ir::SetBlock{.field = field, .value = ir_.convert(step.value, ir::kU64)});
    };
    switch (step.key) {
      case ContextKey::sender: sender_ = hold("sender", step.value); break;
      case ContextKey::value: step_value_ = hold("value", step.value); break;
      case ContextKey::timestamp: set_block(ContextField::timestamp); break;
      case ContextKey::block_number: set_block(ContextField::block_number); break;
      case ContextKey::chain_id: set_block(ContextField::chain_id); break;
      case ContextKey::balance:
        if (subject_exists_) {
          add(ir::SetBalance{step.value});
        } else {
          first_balance_ = hold("balance", step.value);
        }
        break;
    }
  }

  void on(const checked::Call& step) {
    ir::Call call{.route = step.route,
                  .sender = step.route ? sender_ : tester_,
                  .value = value_for(&step),
                  .result = step.result,
                  .may_revert = step.may_revert};
    if (!step.route) call.arguments = identity();
    append(call.arguments, step.arguments);
    carried_ = call.value;
    latest_call_ = out_.steps.size();
    add(std::move(call));
    step_value_.reset();
    if (step.route) first_call_value_.reset();
    // Logs that are expected after the last call join those before it, to be matched in one order.
    ++position_;
    if (next_call() != nullptr) expect_logs();
    if (!step.route && !step.may_revert && !subject_exists_) write_pins();
  }

  ir::Exprs identity() {
    return map_each(ir_[out_.subject].identity, [&](ir::MemberId member) {
      const auto* const pin = checked::find_setting(start_.pins, member);
      return pin != nullptr && pin->value ? *pin->value : ir_.literal(ir_[member].type, 0);
    });
  }

  void write_pins() {
    subject_exists_ = true;
    for (const auto& pin : start_.pins) {
      span_ = pin.span;
      if (pin.value && !ir_[pin.key].is_identity)
        add(ir::Pin{.member = pin.key, .value = *pin.value});
    }
    if (first_balance_) add(ir::SetBalance{*first_balance_});
  }

  ir::Module& ir_;
  const checked::Property& property_;
  const checked::Instance& instance_;
  bool draws_;  ///< False for a `test`, which has no inputs and drops its assumptions.
  ir::Case& out_;
  checked::Start start_;

  std::size_t position_ = 0;
  Span span_;
  bool in_expectation_ = false;
  bool subject_exists_ = false;
  ExprId tester_;
  ExprId nothing_;
  ExprId sender_;
  ExprId carried_;                          ///< The value of the latest call.
  std::optional<ExprId> step_value_;        ///< From `msg`, for the next call.
  std::optional<ExprId> first_call_value_;  ///< From `ctx`, for the first that is no init call.
  std::optional<ExprId> first_balance_;     ///< Set before the subject exists.
  std::size_t latest_call_ = 0;
  ir::ExpectLogs logs_;
  Span logs_span_;
};

}  // namespace

void lower_property(ir::Module& ir, const checked::Property& property) {
  for (const checked::Instance& instance : property.instances) {
    ir::Test test = instance.header;
    CaseLowerer(ir, property, instance, test.is_fuzz, test).run();
    suggest_keys(ir, test);
    ir.tests.push_back(std::move(test));
  }
  // The theorem is the same case with whole types for ranges, and none of an instance's entries.
  ir::Theorem theorem = property.header;
  const checked::Instance unconstrained;
  CaseLowerer(ir, property, unconstrained, true, theorem).run();
  ir.theorems.push_back(std::move(theorem));
}

}  // namespace cambrian::lower
