#include "lower/cases.h"

#include "ir/walk.h"
#include "lower/inputs.h"
#include "lower/steps.h"

namespace cambrian::lower {
namespace {

using checked::ContextKey;
using ir::ExprId;
using Role = ir::Input::Role;

/// Lays out one case of a property: its inputs, its early assumptions, its start and its body.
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
        steps_(instance.steps) {
    append(steps_, property.steps);
  }

  void run(Storing storing) {
    fix_parameters();
    if (draws_) fix_stars();
    StepLowerer lowerer(
        ir_, steps_, {.entity = out_.subject, .instance = property_.subject, .pins = start_.pins},
        draws_, storing);
    for (const checked::Step& step : opening_) lowerer.add(step);
    const std::vector<bool> is_early = early_steps();
    for (std::size_t i = 0; i < is_early.size(); ++i) {
      if (is_early[i]) lowerer.lower(i);
    }
    apply_context(lowerer);
    if (!checked::constructs_subject(property_))
      lowerer.add({.node = default_construction(), .span = out_.span});
    for (std::size_t i = 0; i < is_early.size(); ++i) {
      if (!is_early[i]) lowerer.lower(i);
    }
    out_.steps = lowerer.finish();
  }

 private:
  void open_with(decltype(checked::Step::node) node) {
    opening_.push_back({.node = std::move(node), .span = out_.span});
  }

  void fix_parameters() {
    for (const ir::Bind& bound : instance_.bindings) open_with(bound);
    if (!draws_) return;
    const std::vector<checked::Range>& ranges = instance_.ranges;
    for (const ir::LocalId local : property_.parameters) {
      out_.inputs.push_back({.role = Role::parameter, .name = ir_[local].name, .local = local});
      if (std::ranges::find(ranges, local, &checked::Range::parameter) == ranges.end())
        open_with(ir::Draw{.local = local});
    }
    for (const checked::Range& range : ranges)
      opening_.push_back({.node = range, .span = range.span});
  }

  /// Gives each `*` an input as its value. A `test` has none, and leaves those targets alone.
  void fix_stars() {
    std::vector<ir::LocalId> maps;
    const auto draw = [&](Role role, const std::string& name, ir::Local declared) {
      const ir::LocalId local = ir_.locals.add(std::move(declared));
      out_.inputs.push_back({.role = role, .name = name, .local = local});
      ir_[ir_[local].type].holds_map ? maps.push_back(local) : open_with(ir::Draw{.local = local});
      return ir_.read(local);
    };
    for (auto& pin : start_.pins) {
      if (!pin.value)
        pin.value = draw(Role::member, pin.name, {.name = pin.name, .type = ir_[pin.key].type});
    }
    for (auto& entry : start_.context) {
      if (!entry.value)
        entry.value = draw(Role::context, entry.name, checked::starred_local(entry.key));
    }
    // Maps come last, so that the other inputs can be their keys.
    for (const ir::LocalId local : maps) open_with(ir::Draw{.local = local});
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
    std::vector<bool> is_early(steps_.size());
    for (std::size_t i = is_early.size(); i-- > 0;) {
      const checked::Step& step = steps_[i];
      if (!step.is_input_only) continue;
      const auto* const bound = step.as<ir::Bind>();
      is_early[i] = bound == nullptr ? draws_ : needed.contains(bound->local);
      if (is_early[i]) need(bound == nullptr ? step.as<ir::Assume>()->condition : bound->value);
    }
    return is_early;
  }

  void apply_context(StepLowerer& lowerer) {
    for (const auto& entry : start_.context) {
      if (!entry.value) continue;
      if (entry.key == ContextKey::value) {
        lowerer.set_first_value(ir_.convert(*entry.value, ir::kU256), entry.span);
      } else {
        lowerer.add({.node = checked::SetContext{.key = entry.key, .value = *entry.value},
                     .span = entry.span});
      }
    }
  }

  checked::Deploy default_construction() {
    checked::Deploy deploy{.entity = out_.subject, .instance = property_.subject};
    if (const std::optional<ir::RouteId> init = ir_[out_.subject].init) {
      deploy.arguments = map_each(ir_[*init].parameters, [&](ir::LocalId local) {
        return ir_.literal(ir_[local].type, 0);
      });
    }
    return deploy;
  }

  ir::Module& ir_;
  const checked::Property& property_;
  const checked::Instance& instance_;
  bool draws_;  ///< False for a `test`, which has no inputs and drops its assumptions.
  ir::Case& out_;
  checked::Start start_;
  checked::Steps opening_;
  checked::Steps steps_;
};

}  // namespace

void lower_claim(ir::Module& ir, const checked::Property& property, Storing storing) {
  for (const checked::Instance& instance : property.instances) {
    ir::Test test = instance.header;
    CaseLowerer(ir, property, instance, test.is_fuzz, test).run(storing);
    suggest_keys(ir, test);
    ir.tests.push_back(std::move(test));
  }
  // The theorem is the same case with whole types for ranges, and none of an instance's entries.
  ir::Theorem theorem = property.header;
  const checked::Instance unconstrained;
  CaseLowerer(ir, property, unconstrained, true, theorem).run(storing);
  suggest_keys(ir, theorem);
  ir.theorems.push_back(std::move(theorem));
}

void lower_claim(ir::Module& ir, const checked::Invariant& invariant, Storing storing) {
  ir::Test test = invariant.header;
  StepLowerer setup(ir, invariant.setup, {.entity = test.subject}, true, storing);
  setup.lower_all();
  test.steps = setup.finish();
  const auto after_setup = [&](const checked::Steps& steps) {
    StepLowerer lowerer(ir, steps, {.entity = test.subject}, true, storing);
    lowerer.follow(setup);
    lowerer.lower_all();
    return lowerer.finish();
  };
  for (const checked::Action& action : invariant.actions) {
    test.actions.emplace_back(action.header).steps = after_setup(action.steps);
  }
  for (const checked::Step& check : invariant.checks) {
    // Unlike an `expect`, a check stays in one piece.
    const ExprId condition = check.as<ir::Expect>()->condition;
    const ir::Steps lowered = after_setup({{.node = ir::Assume{condition}, .span = check.span}});
    test.checks.push_back(
        {.node = ir::Expect{lowered[0].as<ir::Assume>()->condition}, .span = check.span});
  }
  suggest_keys(ir, test);
  ir.theorems.push_back({ir::Case{test}, true});
  ir.tests.push_back(std::move(test));
}

}  // namespace cambrian::lower
