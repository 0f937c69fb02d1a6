#include "check/invariant_parts.h"
#include "ir/walk.h"
#include "support/text.h"

// The actions of an invariant.
namespace cambrian::check {
namespace {

using checked::ContextKey;
using ir::Op;
using InputRole = ir::Input::Role;

class MoveChecker {
 public:
  MoveChecker(InvariantContext& v, std::string name, Span span)
      : v_(v),
        p_(v.p),
        c_(v.p.c),
        ir_(c_.ir),
        span_(span),
        action_{.header = {.name = std::move(name), .span = span}} {}

  checked::Action waiting() {
    const ir::LocalId seconds =
        input(InputRole::parameter, "seconds", {.name = "seconds", .type = ir::kU64});
    add(ir::Draw{.local = seconds, .is_duration = true});
    delays_.emplace_back(ir_.convert(ir_.read(seconds), ir::kU256), span_);
    advance_time();
    return std::move(action_);
  }

  std::optional<checked::Action> calling(const ast::Action& syntax, const Participant& target,
                                         ir::RouteId id) {
    const ir::Route& route = ir_[id];
    p_.parameters = declare_parameters(c_, syntax.parameters, c_.namespaces[target.entity]);
    const std::optional<ir::Exprs> arguments = check_parameters(syntax, route);
    for (const ir::LocalId local : p_.parameters) {
      action_.header.inputs.push_back({.name = ir_[local].name, .local = local});
    }
    choose_sender();
    if (route.mutability == ir::Mutability::payable && route.role != ir::Route::Role::init)
      choose_value();
    const std::size_t first = p_.checker.variables().size();
    p_.checker.declare(syntax.parameters, p_.parameters);
    for (const ast::Step* const step : expand_setups(c_, syntax.steps, target.entity))
      check_step(*step);
    p_.checker.end_scope(first);
    draw_unbounded(syntax);
    lay_out_body();
    advance_time();
    p_.parameters.clear();
    if (!arguments) return std::nullopt;
    if (route.role != ir::Route::Role::init) {
      using OnRevert = ir::Call::OnRevert;
      add(checked::Call{.entity = target.entity,
                        .route = id,
                        .destination = ir_.read(target.instance),
                        .arguments = *arguments,
                        .on_revert = v_.fails_on_revert ? OnRevert::fail : OnRevert::end_move});
    }
    return std::move(action_);
  }

 private:
  void add(decltype(checked::Step::node) node) {
    action_.steps.push_back({.node = std::move(node), .span = span_});
  }

  ir::LocalId input(InputRole role, std::string name, ir::Local declared) {
    const ir::LocalId local = ir_.locals.add(std::move(declared));
    action_.header.inputs.push_back({.role = role, .name = std::move(name), .local = local});
    return local;
  }

  /// The arguments of the call. Empty after an error.
  std::optional<ir::Exprs> check_parameters(const ast::Action& syntax, const ir::Route& route) {
    const std::vector<TypeId> own = ir_.types_of(p_.parameters);
    const std::vector<TypeId> wanted = ir_.types_of(route.parameters);
    if (contains(own, ir::kInvalid) || contains(wanted, ir::kInvalid)) return std::nullopt;
    const bool converts = std::ranges::equal(
        own, wanted, [&](TypeId a, TypeId b) { return converts_in_slot(c_, a, b); });
    if (own != wanted) {
      const auto formals = map_each(route.parameters, [&](ir::LocalId id) {
        return fmt::format("{}: {}", ir_[id].name, ir_.type_name(ir_[id].type));
      });
      c_.diags
          .add("I2", converts ? Severity::warning : Severity::error, syntax.span,
               fmt::format("these parameters differ from those of `{}`", route.name))
          .help(fmt::format("write `{}({})`", route.name, join(formals)));
    }
    if (!converts) return std::nullopt;
    ir::Exprs arguments;
    for (const ir::LocalId local : p_.parameters) {
      arguments.push_back(ir_.convert(ir_.read(local, span_), wanted[arguments.size()]));
    }
    return arguments;
  }

  void choose_sender() {
    if (v_.senders.size() == 1) {
      add(checked::SetContext{.key = ContextKey::sender, .value = v_.senders[0]});
      return;
    }
    ir::Draw draw{.local = input(InputRole::context, "msg::sender",
                                 checked::starred_local(ContextKey::sender))};
    if (!v_.senders.empty()) draw.among = ir_.primitive(Op::vector, v_.senders, span_);
    add(draw);
    for (const ExprId excluded : v_.senders.empty() ? v_.excluded : ir::Exprs{}) {
      add(ir::Assume{ir_.primitive(Op::unequal, {ir_.read(draw.local), excluded}, span_)});
    }
    add(checked::SetContext{.key = ContextKey::sender, .value = ir_.read(draw.local)});
  }

  void choose_value() {
    const auto* const given = checked::find_setting(v_.start.context, ContextKey::value);
    if (given == nullptr) return;
    std::optional<ExprId> value = given->value;
    if (!value) {
      const ir::LocalId local =
          input(InputRole::context, "msg::value", checked::starred_local(ContextKey::value));
      add(ir::Draw{.local = local});
      value = ir_.convert(ir_.read(local), ir::kU256);
    }
    add(checked::SetContext{.key = ContextKey::value, .value = *value});
  }

  /// Each side of the operator is a step of its own, so that one that guards a range can go before
  /// it.
  template <class Node>
  void add_sides(Op joint, ExprId condition, Span span) {
    if (!ir_[condition].is(joint)) {
      body_.push_back({.node = Node{condition}, .span = span});
      return;
    }
    for (const ExprId side : ir_[condition].operands) add_sides<Node>(joint, side, span);
  }

  void check_step(const ast::Step& step) {
    if (const auto* const assumed = std::get_if<ast::AssumeStep>(&step.node)) {
      add_sides<ir::Assume>(Op::logical_and, v_.traced_condition(assumed->condition, "T12"),
                            step.span);
    } else if (const auto* const skip = std::get_if<ast::SkipStep>(&step.node)) {
      add_sides<ir::Skip>(Op::logical_or,
                          p_.checker.check(skip->condition, {.type = ir::kBool, .code = "T53"}),
                          step.span);
    } else if (const auto* const delay = std::get_if<ast::AdvanceTimeStep>(&step.node)) {
      const ir::Bind bound =
          ir_.bind("delay", p_.checker.check(delay->seconds, {.type = ir::kU256, .code = "T53"}));
      body_.push_back({.node = bound, .span = step.span});
      delays_.emplace_back(ir_.read(bound.local), step.span);
    } else if (const auto* const bound = std::get_if<ast::BoundStep>(&step.node)) {
      const ir::LocalId* const parameter = p_.find_parameter(bound->parameter);
      std::optional<checked::Range> range =
          parameter == nullptr ? std::nullopt : check_range(p_, *parameter, bound->range, nullptr);
      if (!range) return;
      range->is_filter = !undrawn_.insert(range->parameter).second;
      body_.push_back({.node = *range, .span = step.span});
    } else {
      c_.diags
          .error("I4", step.span,
                 "an action holds only `bound`, `assume`, `skip if` and `advanceTime`")
          .help("its route is called after those");
    }
  }

  void draw_unbounded(const ast::Action& syntax) {
    Approximations approximations(c_);
    for (std::size_t i = 0; i < p_.parameters.size(); ++i) {
      const ir::LocalId local = p_.parameters[i];
      if (undrawn_.contains(local)) continue;
      approximations.note(ir_[local].name, ir_[local].type, syntax.parameters[i].name.span);
      add(ir::Draw{.local = local});
    }
    approximations.report();
  }

  static ir::Exprs read_by(const checked::Step& step) {
    if (const auto* const range = step.as<checked::Range>()) return {range->low, range->high};
    if (const auto* const assumed = step.as<ir::Assume>()) return {assumed->condition};
    if (const auto* const skip = step.as<ir::Skip>()) return {skip->condition};
    return {step.as<ir::Bind>()->value};
  }

  [[nodiscard]] bool may_fail(const checked::Step& step) const {
    return std::ranges::any_of(read_by(step), [&](ExprId id) { return ir_[id].facts.may_fail(); });
  }

  [[nodiscard]] bool is_ready(const checked::Step& step) const {
    return std::ranges::all_of(read_by(step), [&](ExprId id) {
      return std::ranges::none_of(ir::free_locals(ir_, id),
                                  [&](ir::LocalId local) { return undrawn_.contains(local); });
    });
  }

  /// A parameter is drawn at its `bound`, so what reads it waits until then. That way every step of
  /// the body speaks of the argument that the route gets.
  void lay_out_body() {
    checked::Steps held;
    auto fragile_ranges = std::ranges::count_if(body_, [&](const checked::Step& step) {
      return step.as<checked::Range>() != nullptr && may_fail(step);
    });
    for (checked::Step& step : body_) {
      if (const auto* const range = step.as<checked::Range>()) {
        if (!is_ready(step)) {
          c_.diags.error("T52", range->span, "this range reads a parameter before its `bound`")
              .help("a range may read parameters without a `bound`, and those bounded before it");
        }
        undrawn_.erase(range->parameter);
        fragile_ranges -= may_fail(step) ? 1 : 0;
        action_.steps.push_back(std::move(step));
      } else {
        held.push_back(std::move(step));
      }
      checked::Steps left;
      for (checked::Step& other : held) {
        // A held step may guard this one, which overtakes it only if it may guard a range in turn.
        const bool keeps_its_turn = !left.empty() && may_fail(other) && fragile_ranges == 0;
        (is_ready(other) && !keeps_its_turn ? action_.steps : left).push_back(std::move(other));
      }
      held = std::move(left);
    }
  }

  /// A move that would take the time or the block number out of `u64` is rejected.
  void advance_time() {
    if (delays_.empty()) return;
    const auto fits = [&](ExprId value) {
      add(ir::Assume{ir_.primitive(Op::less_equal,
                                   {value, ir_.literal(ir::kU256, ir_.max_of(ir::kU64))}, span_)});
      return value;
    };
    const auto sum = [&](ExprId a, ExprId b) { return ir_.primitive(Op::add, {a, b}, span_); };
    const Span own = span_;
    ExprId time = ir_.context(ir::ContextField::timestamp, ir::kU256);
    for (const auto& [seconds, span] : delays_) {
      span_ = span;
      if (c_.is_invalid(seconds)) return;
      time = sum(time, fits(seconds));
    }
    const ExprId block = sum(ir_.context(ir::ContextField::block_number, ir::kU256),
                             ir_.literal(ir::kU256, delays_.size()));
    fits(time);
    add(checked::SetContext{.key = ContextKey::block_number, .value = fits(block)});
    add(checked::SetContext{.key = ContextKey::timestamp, .value = time});
    span_ = own;
  }

  InvariantContext& v_;
  TestContext& p_;
  Context& c_;
  ir::Module& ir_;
  Span span_;
  checked::Action action_;
  checked::Steps body_;
  Set<ir::LocalId> undrawn_;  ///< The parameters that have a `bound`.
  std::vector<std::pair<ExprId, Span>> delays_;
};

}  // namespace

std::optional<checked::Action> check_action(InvariantContext& v, const ast::Action& syntax) {
  Context& c = v.p.c;
  const Participant* const target = v.find_participant(syntax.instance, syntax.span);
  if (target == nullptr) return std::nullopt;
  const Table<ir::RouteId>& routes = c.namespaces[target->entity].routes;
  const ast::Name name = syntax.route;
  const ir::RouteId* const id = find_in(routes, name.text);
  if (id == nullptr || c.ir[*id].role == ir::Route::Role::internal) {
    c.diags
        .error("I1", name.span, "`{}` has no route `{}` that a test can call",
               c.ir[target->entity].name, name.text)
        .suggest(name.text, names_in(routes));
    return std::nullopt;
  }
  const std::string prefix = syntax.instance ? fmt::format("{}.", syntax.instance->text) : "";
  return MoveChecker(v, prefix + c.ir[*id].name, syntax.span).calling(syntax, *target, *id);
}

checked::Action time_action(InvariantContext& v, Span span) {
  return MoveChecker(v, "advanceTime", span).waiting();
}

}  // namespace cambrian::check
