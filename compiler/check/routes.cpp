#include "check/attributes.h"
#include "check/route_parts.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using ast::RouteKind;
using Role = ir::Route::Role;

class RouteChecker {
 public:
  RouteChecker(Context& c, ir::RouteId id)
      : c_(c),
        info_(c.routes[id]),
        syntax_(*info_.syntax),
        route_(c.ir.routes[id]),
        is_init_(route_.role == Role::init),
        r_{.c = c,
           .id = id,
           .syntax = syntax_,
           .checker =
               ExprChecker(c, syntax_.kind == RouteKind::pure ? Place::pure_route : Place::route,
                           c.names_of(route_.owner)),
           .capture_names = names_captured(syntax_)},
        checked_{.id = id} {}

  checked::Route run() {
    check_header();
    check_body();
    check_transforms(r_, checked_);
    const bool is_idle = info_.written.empty() && syntax_.acts.empty() && syntax_.phases.empty();
    // To take a payment, an empty `receive` is just right.
    if (is_idle && route_.role != Role::receive) {
      c_.diags.warning("V2", route_.span, "`{}` has no actions and no transforms", route_.name);
    }
    classify();
    warn_of_repeated_deployments(c_, checked_);
    warn_of_silence();
    return std::move(checked_);
  }

 private:
  void forbid(bool is_present, Span span, std::string_view kind, std::string_view clause) {
    if (is_present) c_.diags.error("V81", span, "{} route cannot have {}", kind, clause);
  }

  void check_header() {
    const RouteKind kind = syntax_.kind;
    const bool has_from = !syntax_.origins.empty();
    if (kind == RouteKind::bounce) {
      c_.diags.error("E26", route_.span,
                     "`recover` and `onBounce` routes exist only on TVM chains");
    } else if (route_.role == Role::receive || route_.role == Role::fallback) {
      check_special();
    } else if (is_init_) {
      forbid(has_from, route_.span, "an init", "a `from` clause");
      const bool has_other_kind =
          kind != RouteKind::plain && kind != RouteKind::init && kind != RouteKind::accept;
      forbid(has_other_kind, route_.span, "an init", "another kind");
      if (syntax_.result)
        c_.diags.error("V12", syntax_.result->span, "an init route has no result");
    } else if (kind == RouteKind::pure) {
      forbid(has_from || !syntax_.guards.empty(), route_.span, "a `pure`",
             "a `from` or `where` clause");
    } else if (kind == RouteKind::internal) {
      forbid(has_from || syntax_.result, route_.span, "a `private`", "a `from` clause or a result");
    }
    const Attributes attributes(c_, syntax_.attributes, {"factory_only"});
    const ast::Attribute* const factory_only = attributes.find("factory_only");
    if (factory_only != nullptr && !is_init_) {
      c_.diags.error("V64", factory_only->span, "only an init route can be `factory_only`");
    } else if (factory_only == nullptr && c_.ir[r_.entity()].init == checked_.id) {
      c_.diags
          .add("V63", init_severity(), route_.span,
               "only the factory runs an init route, and it must say so")
          .help("put `#[factory_only]` before it");
    }
  }

  [[nodiscard]] Severity init_severity() const {
    return c_.options.has_project_file ? Severity::error : Severity::warning;
  }

  void check_special() {
    const bool is_receive = route_.name == "receive";
    const bool has_right_kind =
        syntax_.kind == RouteKind::accept || (!is_receive && syntax_.kind == RouteKind::plain);
    if (has_right_kind && syntax_.parameters.empty() && !syntax_.result) return;
    c_.diags.error("V40", route_.span, "`{}` has a fixed signature", route_.name)
        .help(is_receive ? "write `accept receive()`"
                         : "write `fallback()` or `accept fallback()`");
  }

  void check_body() {
    ExprChecker& checker = r_.checker;
    checker.declare(syntax_.parameters, route_.parameters);
    const std::size_t first_binding = checker.variables().size();
    checked_.phases.resize(std::max<std::size_t>(syntax_.phases.size(), 1));
    if (syntax_.kind != RouteKind::pure) {
      check_from(r_, checked_.phases[0].guards);
      check_where(r_, syntax_.guards, "V27", checked_.phases[0].guards);
    }
    const bool is_mixed = !syntax_.phases.empty() && !syntax_.acts.empty();
    if (is_mixed) {
      c_.diags.error("V54", syntax_.acts[0].span, "this action is outside the route's phases")
          .help("move it into a phase");
    }
    checked_.phases[0].actions = check_actions(r_, syntax_.acts);
    Set<std::string_view> names;
    for (std::size_t i = 0; i < syntax_.phases.size(); ++i) {
      const ast::Phase& phase = syntax_.phases[i];
      if (!names.insert(phase.name.text).second) {
        c_.diags.error("V13", phase.name.span, "`{}` already has a phase `{}`", route_.name,
                       phase.name.text);
      }
      r_.phase = i;
      check_where(r_, phase.guards, "V28", checked_.phases[i].guards);
      checked_.phases[i].actions = check_actions(r_, phase.acts);
    }
    checker.end_scope(first_binding);
    const auto exits = [](const checked::Phase& phase) { return ir::always_exits(phase.actions); };
    if (route_.result && !is_init_ && !is_mixed && std::ranges::none_of(checked_.phases, exits)) {
      c_.diags.error("V67", route_.span, "`{}` can reach its end without returning a value",
                     route_.name);
    }
  }

  /// The first expression of the route that has one of the facts.
  [[nodiscard]] std::optional<Span> first_with(unsigned facts) const {
    for (const ExprId root : roots_of(checked_)) {
      if (c_.ir[root].facts.has(facts)) return c_.ir[innermost_with(root, facts)].span;
    }
    return std::nullopt;
  }

  [[nodiscard]] ExprId innermost_with(ExprId id, unsigned facts) const {
    for (const ExprId operand : c_.ir[id].operands) {
      if (c_.ir[operand].facts.has(facts)) return innermost_with(operand, facts);
    }
    return id;
  }

  void classify() {
    const std::optional<Span> value = first_with(ir::Facts::reads_value);
    if (const auto sender = is_init_ ? first_with(ir::Facts::reads_sender) : std::nullopt) {
      c_.diags
          .add("V62", init_severity(), *sender, "in an init route, `msg::sender` is the factory")
          .help("pass the address that you mean as a parameter");
    }
    if (value && syntax_.kind == RouteKind::view) {
      c_.diags.error("V81", *value, "a `view` route cannot read `msg::value`");
    }
    info_.reads_value = value.has_value();
    bool writes = !info_.written.empty() || is_init_;
    for (const checked::Phase& phase : checked_.phases) {
      ir::walk(phase.actions, [&](const ir::Stmt& stmt) { writes = note_effects(stmt) || writes; });
    }
    if (syntax_.kind == RouteKind::pure) {
      route_.mutability = ir::Mutability::pure;
    } else if (syntax_.kind == RouteKind::view) {
      route_.mutability = ir::Mutability::view;
    } else if (info_.reads_value || (syntax_.kind == RouteKind::accept && !is_init_)) {
      route_.mutability = ir::Mutability::payable;
    } else {
      route_.mutability = writes ? ir::Mutability::writes : ir::Mutability::view;
    }
  }

  /// Returns whether the statement keeps an unmarked route from being read-only.
  bool note_effects(const ir::Stmt& stmt) {
    const bool emits = stmt.as<ir::Emit>() != nullptr;
    info_.emits = info_.emits || emits;
    route_.calls_out = route_.calls_out || stmt.calls_out();
    const auto* const invoke = stmt.as<ir::Invoke>();
    // Only the deployment of an unknown entity is a guard without data.
    const auto* const guard = stmt.as<ir::Require>();
    const bool would_deploy = guard != nullptr && guard->failure.kind == ir::Failure::Kind::empty;
    if (invoke == nullptr) return emits || would_deploy || stmt.calls_out();
    const RouteInfo& callee = c_.routes[invoke->route];
    info_.reads_value = info_.reads_value || callee.reads_value;
    info_.emits = info_.emits || callee.emits;
    route_.calls_out = route_.calls_out || c_.ir[invoke->route].calls_out;
    return true;
  }

  /// Wallets and indexers follow balances by their logs.
  void warn_of_silence() {
    if (info_.emits || route_.role == Role::internal || is_init_) return;
    for (const WrittenTransform& transform : info_.written) {
      const std::string& member = c_.ir[transform.member].name;
      const auto holds = [&](const char* word) {
        return lower_case(member).find(word) != std::string::npos;
      };
      if (!holds("balance") && !holds("allowance")) continue;
      c_.diags.warning("W10", route_.span, "`{}` changes `{}` and emits nothing", route_.name,
                       member);
      return;
    }
  }

  Context& c_;
  RouteInfo& info_;
  const ast::Route& syntax_;
  ir::Route& route_;
  bool is_init_;
  RouteContext r_;
  checked::Route checked_;
};

}  // namespace

bool check_route(Context& c, ir::RouteId id, Span use) {
  Progress& progress = c.routes[id].progress;
  if (progress == Progress::working) {
    c.diags.error("V87", use, "`{}` calls itself here, and `call`s cannot form a cycle",
                  c.ir[id].name);
    return false;
  }
  if (progress == Progress::done) return true;
  // The checker's own frames for a route are much larger than those for an expression.
  constexpr std::size_t kLevelsPerCall = 10;
  const Nested nested(c, kLevelsPerCall);
  nested.demand_room(use);
  progress = Progress::working;
  checked::Route route = RouteChecker(c, id).run();
  c.program.routes.push_back(std::move(route));
  if (const Owner owner = c.ir[id].owner) c.ir.entities[*owner].written_routes.push_back(id);
  progress = Progress::done;
  return true;
}

void check_routes(Context& c) {
  for (const ir::EntityId entity : c.ir.own_entities()) gather_transforms(c, entity);
  for (const ir::RouteId id : c.ir.routes.ids()) check_route(c, id, c.ir[id].span);
  for (const std::function<void()>& rule : c.after_routes) rule();
}

}  // namespace cambrian::check
