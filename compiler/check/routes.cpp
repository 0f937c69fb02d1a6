#include "check/attributes.h"
#include "check/route_parts.h"
#include "ir/walk.h"

namespace cambrian::check {
namespace {

using ast::RouteKind;

class RouteChecker {
 public:
  RouteChecker(Context& c, ir::EntityId entity, ir::RouteId id)
      : c_(c),
        syntax_(*c.routes[id]),
        route_(c.ir.routes[id]),
        is_init_(c.ir[entity].init == id),
        checked_{.id = id} {}

  checked::Route run(const std::vector<WrittenTransform>& transforms) {
    check_header();
    check_body();
    check_transforms(c_, transforms, checked_);
    if (transforms.empty() && syntax_.acts.empty() && syntax_.phases.empty()) {
      c_.diags.warning("V2", route_.span, "`{}` has no actions and no transforms", route_.name);
    }
    classify(!transforms.empty());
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
    } else if (route_.name == "receive" || route_.name == "fallback") {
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
    const bool looks_like_init = kind == RouteKind::init || route_.name == "constructor";
    if (factory_only != nullptr && !looks_like_init) {
      c_.diags.error("V64", factory_only->span, "only an init route can be `factory_only`");
    } else if (factory_only == nullptr && is_init_) {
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
    if (has_right_kind && syntax_.parameters.empty() && !syntax_.result) {
      c_.unsupported(route_.span, "`receive` and `fallback`");
    } else {
      c_.diags.error("V40", route_.span, "`{}` has a fixed signature", route_.name)
          .help(is_receive ? "write `accept receive()`"
                           : "write `fallback()` or `accept fallback()`");
    }
  }

  void check_body() {
    const bool is_pure = syntax_.kind == RouteKind::pure;
    ExprChecker checker(c_, is_pure ? Place::pure_route : Place::route, route_.owner);
    checker.declare(syntax_.parameters, route_.parameters);
    const std::size_t first_binding = checker.variables().size();
    checked_.phases.resize(std::max<std::size_t>(syntax_.phases.size(), 1));
    if (!is_pure) {
      check_from(c_, checker, checked_.id, checked_.phases[0].guards);
      check_where(checker, syntax_.guards, checked_.phases[0].guards);
    }
    const bool is_mixed = !syntax_.phases.empty() && !syntax_.acts.empty();
    if (is_mixed) {
      c_.diags.error("V54", syntax_.acts[0].span, "this action is outside the route's phases")
          .help("move it into a phase");
    }
    checked_.phases[0].actions = check_actions(c_, checker, checked_.id, syntax_.acts);
    Set<std::string_view> names;
    for (std::size_t i = 0; i < syntax_.phases.size(); ++i) {
      const ast::Phase& phase = syntax_.phases[i];
      if (!names.insert(phase.name.text).second) {
        c_.diags.error("V13", phase.name.span, "`{}` already has a phase `{}`", route_.name,
                       phase.name.text);
      }
      check_where(checker, phase.guards, checked_.phases[i].guards);
      checked_.phases[i].actions = check_actions(c_, checker, checked_.id, phase.acts);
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
    for (const checked::Phase& phase : checked_.phases) {
      ir::Exprs roots = ir::roots_of(phase.guards);
      for (const checked::Transform& transform : phase.transforms) roots.push_back(transform.value);
      append(roots, ir::roots_of(phase.actions));
      for (const ExprId root : roots) {
        if (c_.ir[root].facts.has(facts)) return c_.ir[innermost_with(root, facts)].span;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] ExprId innermost_with(ExprId id, unsigned facts) const {
    for (const ExprId operand : c_.ir[id].operands) {
      if (c_.ir[operand].facts.has(facts)) return innermost_with(operand, facts);
    }
    return id;
  }

  void classify(bool has_transforms) {
    const std::optional<Span> value = first_with(ir::Facts::reads_value);
    if (const auto sender = is_init_ ? first_with(ir::Facts::reads_sender) : std::nullopt) {
      c_.diags
          .add("V62", init_severity(), *sender, "in an init route, `msg::sender` is the factory")
          .help("pass the address that you mean as a parameter");
    }
    if (value && syntax_.kind == RouteKind::view) {
      c_.diags.error("V81", *value, "a `view` route cannot read `msg::value`");
    }
    bool writes = has_transforms || is_init_;
    for (const checked::Phase& phase : checked_.phases) {
      ir::walk(phase.actions,
               [&](const ir::Stmt& stmt) { writes = writes || stmt.as<ir::Emit>() != nullptr; });
    }
    if (syntax_.kind == RouteKind::pure) {
      route_.mutability = ir::Mutability::pure;
    } else if (syntax_.kind == RouteKind::view) {
      route_.mutability = ir::Mutability::view;
    } else if (value || (syntax_.kind == RouteKind::accept && !is_init_)) {
      route_.mutability = ir::Mutability::payable;
    } else {
      route_.mutability = writes ? ir::Mutability::writes : ir::Mutability::view;
    }
  }

  Context& c_;
  const ast::Route& syntax_;
  ir::Route& route_;
  bool is_init_;
  checked::Route checked_;
};

}  // namespace

void check_routes(Context& c, ir::EntityId entity) {
  auto transforms = gather_transforms(c, entity);
  for (const auto& [name, id] : c.namespaces[entity].routes) {
    c.program.routes.push_back(RouteChecker(c, entity, id).run(transforms[id]));
  }
}

}  // namespace cambrian::check
