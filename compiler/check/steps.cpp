#include "check/property_parts.h"

namespace cambrian::check {
namespace {

/// The name at the start of a path such as `m[k].f`.
ast::Name root_of(const ast::Expr* path) {
  if (const auto* const index = std::get_if<ast::Index>(&path->node)) return root_of(index->base);
  if (const auto* const select = std::get_if<ast::Select>(&path->node))
    return root_of(select->base);
  if (const auto* const call = std::get_if<ast::MethodCall>(&path->node))
    return root_of(call->receiver);
  return std::get<ast::Path>(path->node).names[0];
}

class StepChecker {
 public:
  explicit StepChecker(PropertyContext& p)
      : p_(p), c_(p.c), checker_(p.checker), steps_(p.property.steps) {}

  void run() {
    const std::vector<ast::Step>& written = p_.syntax.steps;
    p_.calls_init = std::ranges::any_of(written, [&](const ast::Step& step) {
      const auto* const call = std::get_if<ast::CallStep>(&step.node);
      return call != nullptr && is_init_call(*call);
    });
    has_call_ = std::ranges::any_of(written, [](const ast::Step& step) {
      return std::holds_alternative<ast::CallStep>(step.node);
    });
    checker_.awaits_subject = p_.calls_init;
    for (position_ = 0; position_ < written.size(); ++position_) {
      span_ = written[position_].span;
      std::visit([&](const auto& step) { on(step); }, written[position_].node);
    }
    checker_.awaits_subject = false;
    if (latest_ && pending_log_) needs_success(*pending_log_);
    if (!has_call_) {
      c_.diags
          .error("T6", p_.syntax.span, "this {} calls no route",
                 p_.syntax.is_test ? "test" : "property")
          .help("add a `call` step");
    }
  }

 private:
  struct LatestCall {
    ExpectedCall call;
    bool throws = false;
    bool throw_is_checked = false;
  };

  void add(decltype(checked::Step::node) node, bool is_input_only = false) {
    steps_.push_back({.node = std::move(node), .span = span_, .is_input_only = is_input_only});
  }

  [[nodiscard]] bool is_init_call(const ast::CallStep& step) const {
    const std::optional<ir::RouteId> init = c_.ir[p_.subject].init;
    return !step.peer && init && c_.ir[*init].name == step.route.text;
  }

  /// Whether an `expect throw` comes before the next call.
  [[nodiscard]] bool throw_follows() const {
    for (std::size_t i = position_ + 1; i < p_.syntax.steps.size(); ++i) {
      const auto& node = p_.syntax.steps[i].node;
      if (std::holds_alternative<ast::ExpectThrow>(node)) return true;
      if (std::holds_alternative<ast::CallStep>(node)) break;
    }
    return false;
  }

  void needs_success(Span span) {
    if (!latest_ || !latest_->throws) return;
    c_.diags.error("T51", span, "this needs `{}` to succeed, but the call is expected to throw",
                   latest_->call.route);
  }

  /// Runs `body` with the latest call's result in scope.
  template <class Body>
  void expectation(const Body& body) {
    if (!latest_) {
      if (has_call_) {
        c_.diags.error("T5", span_,
                       "an `expect` belongs to a call, and this one comes before the first");
      }
      return;
    }
    latest_->call.result_is_read = false;
    checker_.expected_call = &latest_->call;
    body(*latest_);
    checker_.expected_call = nullptr;
    if (latest_->call.result_is_read && latest_->call.result) needs_success(span_);
  }

  void on(const ast::CallStep& step) {
    latest_ = {.call = {.route = step.route.text, .is_unknown = true}, .throws = throw_follows()};
    if (pending_log_) needs_success(*pending_log_);
    pending_log_.reset();
    if (step.peer) {
      if (checker_.variables().find(step.peer->text) == nullptr || !deploys_)
        c_.unsupported(span_, "peers");
      return;
    }
    const Table<ir::RouteId>& routes = c_.namespaces[p_.subject].routes;
    const ir::RouteId* const id = find_in(routes, step.route.text);
    if (id == nullptr) {
      c_.diags
          .error("T2", step.route.span, "`{}` has no route `{}`", c_.ir[p_.subject].name,
                 step.route.text)
          .suggest(step.route.text, names_in(routes));
      return;
    }
    if (c_.routes[*id]->kind == ast::RouteKind::internal) {
      c_.diags.error("T2", step.route.span, "`{}` is private", step.route.text);
      return;
    }
    const ir::Route& route = c_.ir[*id];
    const auto arguments = checker_.arguments(step.arguments, route.parameters, step.route,
                                              {.count = "T3", .type = "T53"});
    const bool is_init = is_init_call(step);
    if (!is_init) checker_.use_subject(span_);
    if (is_init && !latest_->throws) checker_.awaits_subject = false;
    latest_->call.is_unknown = false;
    if (route.result)
      latest_->call.result = c_.ir.locals.add({.name = "result", .type = *route.result});
    add(checked::Call{.route = is_init ? std::nullopt : std::optional{*id},
                      .arguments = arguments.value_or(ir::Exprs{}),
                      .result = latest_->throws ? std::nullopt : latest_->call.result,
                      .may_revert = latest_->throws});
  }

  void on(const ast::LetStep& step) {
    const ExprId value =
        step.type ? checker_.check(step.value, {.type = resolve_type(c_, *step.type, p_.subject),
                                                .code = "T30"})
                  : checker_.infer(step.value);
    if (const Variable* const earlier = checker_.variables().find(step.name.text)) {
      const bool is_parameter = std::ranges::any_of(
          p_.syntax.parameters,
          [&](const ast::TypedName& n) { return n.name.span == earlier->name.span; });
      c_.diags.error(is_parameter ? Code{"T10"} : Code{"T30"}, step.name.span, "`{}` is already {}",
                     step.name.text,
                     is_parameter ? "a parameter" : "bound, and a `let` binds once");
      return;
    }
    const auto bound = checker_.bind({.kind = ast::Pattern::Kind::name, .name = step.name}, value);
    if (!bound) return;
    const bool is_input_only = p_.is_input_only(bound->value);
    if (is_input_only) p_.input_only.insert(bound->local);
    add(*bound, is_input_only);
  }

  void on(const ast::AssumeStep& step) {
    if (p_.syntax.is_test) {
      c_.diags.error("T12", span_, "a `test` has no inputs to assume anything about")
          .help("use `expect`, or make it a `property`");
      return;
    }
    const ExprId condition = checker_.check(step.condition, {.type = ir::kBool, .code = "T12"});
    add(ir::Assume{condition}, p_.is_input_only(condition));
  }

  void on(const ast::ContextStep& step) { append(steps_, check_context_step(p_, step)); }

  void on(const ast::ExpectCondition& step) {
    expectation([&](LatestCall&) {
      add(ir::Expect{checker_.check(step.condition, {.type = ir::kBool, .code = "T38"})});
    });
  }

  void on(const ast::ExpectReturn& step) {
    expectation([&](LatestCall&) { append(steps_, check_equality(p_, step.equality)); });
  }

  void on(const ast::ExpectState& step) {
    expectation([&](LatestCall&) {
      for (const ast::Equality& entry : step.entries) {
        const ast::Name root = root_of(entry.actual);
        if (p_.find_member(root, "T4") == nullptr) continue;
        checker_.member_at = root.span;
        append(steps_, check_equality(p_, entry));
      }
    });
  }

  void on(const ast::ExpectThrow& step) {
    expectation([&](LatestCall& latest) {
      if (latest.throw_is_checked) {
        c_.diags.error("T51", span_, "the call of `{}` already has an `expect throw`",
                       latest.call.route);
      }
      latest.throw_is_checked = true;
      add(ir::ExpectRevert{checker_.failure(step.failure)});
    });
  }

  void on(const ast::ExpectEmit& step) {
    pending_log_ = span_;
    add(checker_.log(step.event, step.arguments));
  }

  /// A route that sends or deploys is refused, so every call's list of effects is empty.
  void on(const ast::ExpectEffects& step) {
    expectation([&](LatestCall&) {
      needs_success(span_);
      for (const ast::Effect& effect : step.effects) {
        if (effect.destination != nullptr) {
          c_.unsupported(effect.span, "sends and transfers");
        } else if (effect.route) {
          c_.diags.warning("E11", effect.span,
                           "`{}` is an effect of TVM chains, and counts as `..` here",
                           effect.route->text);
        }
      }
    });
  }

  void on(const ast::DeployStep& step) {
    c_.unsupported(span_, "peers");
    checker_.variables().add(step.peer, c_.invalid());
    deploys_ = true;
  }

  void on(const ast::BoundStep& step) {
    c_.diags
        .error("T11", span_, "a range belongs to a `fuzz` instance of a property, not to a body")
        .help(fmt::format("write `fuzz {{ {} in {} }}`", step.parameter.text,
                          c_.sources.excerpt(step.range.span)));
  }

  void on(const ast::SkipStep& /*step*/) {
    c_.diags.error("T15", span_, "`skip if` is only for the actions of an invariant")
        .help("use `assume`");
  }

  void on(const ast::AdvanceTimeStep& step) {
    c_.diags.error("T16", span_, "`advanceTime` is only for the actions of an invariant")
        .help(fmt::format("write `sys {{ now: sys::now + {} }}`",
                          c_.sources.excerpt(step.seconds->span)));
  }

  void on(const ast::RegistryStep& step) {
    c_.diags.warning("E10", span_, "`registry` is for TVM chains and does nothing here");
    if (c_.entities.contains(step.entity.text) || c_.refused.contains(step.entity.text)) return;
    c_.diags.warning("T9", step.entity.span, "there is no entity `{}`", step.entity.text);
  }

  PropertyContext& p_;
  Context& c_;
  ExprChecker& checker_;
  std::vector<checked::Step>& steps_;
  std::size_t position_ = 0;
  Span span_;
  std::optional<LatestCall> latest_;
  std::optional<Span> pending_log_;  ///< An `expect emit` that waits for its call.
  bool has_call_ = false;
  bool deploys_ = false;
};

}  // namespace

void check_steps(PropertyContext& p) { StepChecker(p).run(); }

}  // namespace cambrian::check
