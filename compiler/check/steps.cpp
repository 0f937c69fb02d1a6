#include "check/latest_call.h"

namespace cambrian::check {
namespace {

using Mode = ast::CallStep::Mode;
using OnRevert = ir::Call::OnRevert;
using Role = ir::Route::Role;

template <class Node>
bool holds(const ast::Step* step) {
  return std::holds_alternative<Node>(step->node);
}

class StepChecker {
 public:
  StepChecker(TestContext& p, const ast::Property& syntax, checked::Property& property)
      : p_(p),
        c_(p.c),
        checker_(p.checker),
        property_(property),
        steps_(property.steps),
        latest_(p, steps_),
        written_(expand_setups(p.c, syntax.steps, p.subject)),
        has_call_(std::ranges::any_of(written_, holds<ast::CallStep>)) {}

  void run() {
    p_.calls_init = std::ranges::any_of(written_, [&](const ast::Step* step) {
      const auto* const call = std::get_if<ast::CallStep>(&step->node);
      return call != nullptr && is_init_call(*call);
    });
    checker_.test.awaits_subject = p_.calls_init;
    for (position_ = 0; position_ < written_.size(); ++position_) {
      span_ = written_[position_]->span;
      std::visit([&](const auto& step) { on(step); }, written_[position_]->node);
    }
    checker_.test.awaits_subject = false;
    if (pending_log_) latest_.needs_success(*pending_log_);
    if (!has_call_) {
      c_.diags
          .error("T6", property_.header.span, "this {} calls no route",
                 p_.is_test ? "test" : "property")
          .help("add a `call` step");
    }
  }

 private:
  void add(decltype(checked::Step::node) node, bool is_input_only = false) {
    steps_.push_back({.node = std::move(node), .span = span_, .is_input_only = is_input_only});
  }

  [[nodiscard]] bool is_init_call(const ast::CallStep& step) const {
    const std::optional<ir::RouteId> init = c_.ir[p_.subject].init;
    return !step.peer && init && c_.ir[*init].name == step.route.text;
  }

  /// The steps from here up to the next call.
  [[nodiscard]] std::span<const ast::Step* const> until_next_call() const {
    const auto first = written_.begin() + static_cast<std::ptrdiff_t>(position_) + 1;
    return {first, std::find_if(first, written_.end(), holds<ast::CallStep>)};
  }

  /// Runs `body` where an `expect` of the latest call stands.
  template <class Body>
  void expectation(const Body& body) {
    if (!latest_.facts) {
      if (has_call_) {
        c_.diags.error("T5", span_,
                       "an `expect` belongs to a call, and this one comes before the first");
      }
      return;
    }
    latest_.in_expectation = true;
    checker_.test.callee = latest_.facts->entity;
    latest_.old_means = LatestCall::Old::before_latest_call;
    body(*latest_.facts);
    latest_.old_means = LatestCall::Old::nothing;
    latest_.in_expectation = false;
  }

  /// The instance that a call goes to, which is invalid after an error.
  ExprId target_of(const ast::CallStep& step) {
    if (!step.peer) return checker_.test.subject.value_or(c_.invalid());
    const std::string_view name = step.peer->text;
    const Namespace& home = checker_.home();
    if (checker_.variables().find(name) == nullptr && !home.members.contains(name) &&
        !home.constants.contains(name)) {
      c_.diags.error("T28", step.peer->span, "no peer `{}` has been deployed by now", name)
          .suggest(name, checker_.variables().names());
      return c_.invalid();
    }
    const ast::Expr path{.span = step.peer->span, .node = ast::Path{{*step.peer}}};
    const ExprId target = checker_.infer(&path);
    if (c_.is_invalid(target) || c_.type_of(target).entity) return target;
    c_.diags
        .error("T28", step.peer->span, "`{}` is {}, which has no routes", name,
               c_.describe(c_.ir.type_of(target)))
        .help(fmt::format("give it a type, as in `let p: Address<E> = {}`", name));
    return c_.invalid();
  }

  /// The entity of the peer that a later call goes to, if that is in scope by now.
  Owner peer_entity(const ast::CallStep& step) {
    const Variable* const peer = step.peer ? checker_.variables().find(step.peer->text) : nullptr;
    return peer == nullptr ? std::nullopt : c_.type_of(peer->value).entity;
  }

  /// Null after an error.
  const ir::RouteId* route_of(const ast::CallStep& step, ir::EntityId entity) {
    const Table<ir::RouteId>& routes = c_.namespaces[entity].routes;
    const ast::Name name = step.route;
    const ir::RouteId* const id = find_in(routes, name.text);
    const Code code = step.peer ? Code{"T29"} : Code{"T2"};
    if (id == nullptr) {
      c_.diags.error(code, name.span, "`{}` has no route `{}`", c_.ir[entity].name, name.text)
          .suggest(name.text, names_in(routes));
    } else if (c_.ir[*id].role == Role::internal) {
      c_.diags.error(code, name.span, "`{}` is private", name.text);
    } else if (c_.ir[*id].role == Role::init && step.peer) {
      c_.diags.error("T50", name.span, "the init route of a peer has run at its `deploy` step");
    } else {
      return id;
    }
    return nullptr;
  }

  OnRevert on_revert(const ast::CallStep& step, bool throws) {
    if (step.mode == Mode::assumed && p_.is_test) {
      refuse_assumption("write a plain `call`");
    } else if (step.mode == Mode::assumed && throws) {
      c_.diags.error("T51", span_, "this call is assumed to succeed, and expected to throw")
          .help("write a plain `call`");
    } else if (step.mode == Mode::tried && is_init_call(step)) {
      c_.diags.error("T58", span_, "after `try call` of the init route there might be no subject")
          .help("write `assume call`, or follow a plain `call` with `expect throw`");
    }
    if (throws || step.mode == Mode::tried) return OnRevert::go_on;
    return step.mode == Mode::assumed ? OnRevert::reject : OnRevert::fail;
  }

  /// Empty after an error.
  std::optional<checked::Call> check_call(const ast::CallStep& step, LatestCall::Facts& facts) {
    const ExprId target = target_of(step);
    const Owner entity = c_.type_of(target).entity;
    const ir::RouteId* const id = entity ? route_of(step, *entity) : nullptr;
    if (id == nullptr) return std::nullopt;
    const ir::Route& route = c_.ir[*id];
    const CallCodes codes{.count = step.peer ? Code{"T29"} : Code{"T3"}, .type = "T53"};
    checked::Call call{
        .entity = *entity, .destination = target, .on_revert = on_revert(step, facts.throws)};
    call.arguments =
        checker_.arguments(step.arguments, c_.ir.types_of(route.parameters), step.route, codes)
            .value_or(ir::Exprs{});
    facts.first_later_local = static_cast<ir::LocalId>(c_.ir.locals.size());
    facts.is_unknown = false;
    facts.entity = entity;
    if (route.result) facts.result = c_.ir.locals.add({.name = "result", .type = *route.result});
    if (step.mode == Mode::tried)
      facts.reverted = c_.ir.locals.add({.name = "reverted", .type = ir::kBool});
    call.reverted = facts.reverted;
    if (route.role != Role::init) {
      if (!step.peer) checker_.use_subject(span_);
      call.route = *id;
      call.result = facts.throws ? std::nullopt : facts.result;
    } else if (!facts.throws && claim_subject()) {
      call.result = property_.subject;
    }
    return call;
  }

  void on(const ast::CallStep& step) {
    LatestCall::Facts facts{
        .route = step.route.text,
        .throws = std::ranges::any_of(until_next_call(), holds<ast::ExpectThrow>)};
    // Its arguments may still read the result of the call before.
    std::optional<checked::Call> call = check_call(step, facts);
    facts.position = steps_.size();
    latest_.facts = facts;
    if (pending_log_) latest_.needs_success(*pending_log_);
    pending_log_.reset();
    if (call) add(std::move(*call));
  }

  /// Whether this step is the one that constructs the subject.
  bool claim_subject() {
    TestScope& scope = checker_.test;
    const bool is_first = !is_constructed_ && (scope.awaits_subject || !scope.has_used_subject);
    is_constructed_ = true;
    scope.awaits_subject = false;
    return is_first;
  }

  void on(const ast::DeployStep& step) {
    const ir::EntityId* const entity = c_.find_own_entity(step.entity, "T24");
    ExprId peer = c_.invalid();
    if (entity != nullptr) {
      const std::optional<ir::RouteId> init = c_.ir[*entity].init;
      const auto arguments = checker_.arguments(
          step.arguments, init ? c_.ir.types_of(c_.ir[*init].parameters) : std::vector<TypeId>{},
          step.entity, {.count = "T26", .type = "T53"});
      checked::Start start;
      check_pins(p_, step.pins,
                 {.entity = *entity,
                  .unknown_member = "T27",
                  .takes_stars = false,
                  .is_input_only = false},
                 start);
      const bool is_subject = *entity == p_.subject && claim_subject();
      const ir::LocalId instance = is_subject ? property_.subject : p_.new_instance("", *entity);
      c_.ir.locals[instance].name = step.peer.text;
      peer = c_.ir.read(instance);
      if (*entity == p_.subject) checker_.test.subject = peer;
      add(checked::Deploy{.entity = *entity,
                          .instance = instance,
                          .arguments = arguments.value_or(ir::Exprs{}),
                          .pins = std::move(start.pins)});
    }
    if (checker_.variables().find(step.peer.text) != nullptr) {
      c_.diags.error("T25", step.peer.span, "the name `{}` is already taken", step.peer.text);
    }
    checker_.variables().add(step.peer, peer);
  }

  void on(const ast::LetStep& step) {
    if (std::optional<checked::Step> bound = p_.let(step, span_, "T30"))
      steps_.push_back(std::move(*bound));
  }

  void refuse_assumption(std::string_view instead) {
    c_.diags.error("T12", span_, "a `test` has no inputs to assume anything about")
        .help(fmt::format("{}, or make it a `property`", instead));
  }

  bool can_assume() {
    if (p_.is_test) refuse_assumption("use `expect`");
    return !p_.is_test;
  }

  void on(const ast::AssumeStep& step) {
    if (!can_assume()) return;
    const ExprId condition = checker_.check(step.condition, {.type = ir::kBool, .code = "T12"});
    add(ir::Assume{condition}, p_.is_input_only(condition));
  }

  void on(const ast::AssumeInvariantStep& step) {
    if (!can_assume()) return;
    checker_.use_subject(span_);
    for (const ExprId condition : check_assumed_invariant(p_, step.title))
      add(ir::Assume{condition});
    property_.header.assumed_invariants.emplace_back(step.title.text);
  }

  void on(const ast::ContextStep& step) { append(steps_, check_context_step(p_, step)); }

  void on(const ast::ExpectCondition& step) {
    expectation([&](LatestCall::Facts&) {
      add(ir::Expect{checker_.check(step.condition, {.type = ir::kBool, .code = "T38"})});
    });
  }

  void on(const ast::ExpectReturn& step) {
    expectation([&](LatestCall::Facts&) { append(steps_, check_equality(p_, step.equality)); });
  }

  void on(const ast::ExpectState& step) {
    expectation([&](LatestCall::Facts&) { append(steps_, check_state(p_, step)); });
  }

  void on(const ast::ExpectThrow& step) {
    expectation([&](LatestCall::Facts& latest) {
      if (std::exchange(latest.throw_is_checked, true)) {
        c_.diags.error("T51", span_, "the call of `{}` already has an `expect throw`",
                       latest.route);
      }
      add(ir::ExpectRevert{checker_.failure(step.failure)});
    });
  }

  void on(const ast::ExpectEmit& step) {
    pending_log_ = span_;
    const std::span<const ast::Step* const> between = until_next_call();
    const auto changes_world = [](const ast::Step* other) {
      const auto* const context = std::get_if<ast::ContextStep>(&other->node);
      return context != nullptr ? context->head.text != "msg" : holds<ast::DeployStep>(other);
    };
    const std::size_t next = position_ + 1 + between.size();
    if (next == written_.size()) {
      latest_.old_means = LatestCall::Old::before_latest_call;
      checker_.test.callee = latest_.facts ? latest_.facts->entity : std::nullopt;
    } else {
      if (std::ranges::none_of(between, changes_world)) {
        latest_.old_means = std::ranges::any_of(between, holds<ast::ContextStep>)
                                ? LatestCall::Old::before_next_message
                                : LatestCall::Old::the_present;
      }
      checker_.test.callee = peer_entity(std::get<ast::CallStep>(written_[next]->node));
    }
    add(checker_.log(step.event, step.arguments));
    latest_.old_means = LatestCall::Old::nothing;
  }

  void on(const ast::ExpectEffects& step) {
    expectation([&](LatestCall::Facts&) {
      latest_.needs_success(span_);
      add(check_effects(p_, step));
    });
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

  void on(const ast::RegistryStep& step) { warn_of_registry(c_, step, span_); }
  /// It has been written out.
  static void on(const ast::UseStep& /*step*/) {}

  TestContext& p_;
  Context& c_;
  ExprChecker& checker_;
  checked::Property& property_;
  checked::Steps& steps_;
  LatestCall latest_;
  std::vector<const ast::Step*> written_;
  bool has_call_;
  std::size_t position_ = 0;
  Span span_;
  std::optional<Span> pending_log_;  ///< An `expect emit` that waits for its call.
  bool is_constructed_ = false;
};

}  // namespace

void warn_of_registry(Context& c, const ast::RegistryStep& step, Span span) {
  c.diags.warning("E10", span, "`registry` is for TVM chains and does nothing here");
  if (c.entities.contains(step.entity.text)) return;
  c.diags.warning("T9", step.entity.span, "there is no entity `{}`", step.entity.text);
}

void check_steps(TestContext& p, const ast::Property& syntax, checked::Property& property) {
  StepChecker(p, syntax, property).run();
}

}  // namespace cambrian::check
