#include "check/invariant_parts.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using ir::Op;

std::string_view route_name(const checked::Action& action) {
  const std::string_view name = action.header.name;
  return name.substr(name.find('.') + 1);
}

/// The counters behind `trace::`, each made when it is first read.
class TraceCounters {
 public:
  explicit TraceCounters(InvariantContext& v) : v_(v), c_(v.p.c) {}

  ExprId read(ast::Name accessor, const ast::Exprs* given, Span span) {
    const std::string_view kind = accessor.text;
    if (kind == "length" && (given == nullptr || given->empty())) return counter(kind, "", span);
    const bool takes_route =
        (kind == "count" || kind == "lastWas") && given != nullptr && given->size() == 1;
    const auto* const path = takes_route ? std::get_if<ast::Path>(&given->front()->node) : nullptr;
    if (path == nullptr) {
      c_.diags.error("I15", span, "there is no such accessor")
          .help("write `trace::length`, `trace::count(route)` or `trace::lastWas(route)`");
      return c_.invalid();
    }
    const ast::Name route = path->names.back();
    const auto routes =
        map_each(v_.syntax.actions, [](const ast::Action& action) { return action.route.text; });
    if (contains(routes, route.text)) return counter(kind, route.text, span);
    c_.diags.error("I15", route.span, "no action calls `{}`", route.text)
        .suggest(route.text, routes);
    return c_.invalid();
  }

  /// Ends the action with the steps that count it.
  void count(checked::Action& action) {
    ir::Module& ir = c_.ir;
    for (const auto& [key, local] : counters_) {
      const bool is_counted = key.second.empty() || key.second == route_name(action);
      if (key.first != "lastWas" && !is_counted) continue;
      const ExprId value =
          key.first == "lastWas"
              ? ir.truth(is_counted)
              : ir.primitive(Op::wrapping_add, {ir.read(local), ir.literal(ir::kU256, 1)});
      action.steps.push_back(
          {.node = ir::Assign{.local = local, .value = value}, .span = action.header.span});
    }
  }

 private:
  ExprId counter(std::string_view kind, std::string_view route, Span span) {
    const auto [entry, is_new] = counters_.try_emplace({kind, route});
    if (is_new) {
      entry->second = c_.ir.locals.add(
          {.name = route.empty() ? "traceLength" : fmt::format("{}{}", kind, capitalized(route)),
           .type = kind == "lastWas" ? ir::kBool : ir::kU256});
      v_.checked.header.counters.push_back(entry->second);
    }
    return c_.ir.read(entry->second, span);
  }

  InvariantContext& v_;
  Context& c_;
  Map<std::pair<std::string_view, std::string_view>, ir::LocalId> counters_;
};

/// Empty after an error.
std::vector<ir::EntityId> entities_of(Context& c, const ast::Invariant& syntax) {
  std::vector<ir::EntityId> entities;
  UniqueNames names(c, "I8");
  for (const ast::Participant& each : syntax.participants) {
    const ir::EntityId* const entity =
        c.find_own_entity(each.entity, syntax.names_instances() ? Code{"I9"} : Code{"T1"});
    if (names.add(each.name) && entity != nullptr) entities.push_back(*entity);
  }
  return entities.size() == syntax.participants.size() ? entities : std::vector<ir::EntityId>{};
}

void declare_participants(InvariantContext& v, const std::vector<ir::EntityId>& entities) {
  for (const ir::EntityId entity : entities) {
    const ast::Name name = v.syntax.participants[v.participants.size()].name;
    const ir::LocalId instance = v.p.new_instance(
        name.text.empty() ? uncapitalized(v.p.c.ir[entity].name) : std::string{name.text}, entity);
    v.participants.push_back({.name = name, .entity = entity, .instance = instance});
    if (name.text.empty()) {
      v.p.checker.test.subject = v.p.c.ir.read(instance);
    } else {
      v.p.checker.variables().add(name, v.p.c.ir.read(instance));
    }
  }
}

void check_actions(InvariantContext& v, const ast::Attribute* with_time) {
  Context& c = v.p.c;
  const auto routes =
      map_each(v.syntax.actions, [](const ast::Action& action) { return action.route.text; });
  Set<std::string_view> excluded;
  for (const ast::Name name : v.syntax.excluded_routes) {
    excluded.insert(name.text);
    if (contains(routes, name.text)) continue;
    c.diags.error("I14", name.span, "no action calls `{}`", name.text).suggest(name.text, routes);
  }
  if (routes.empty()) {
    c.diags.error("I5", v.syntax.span, "this invariant has no `action`");
  } else if (std::ranges::all_of(routes,
                                 [&](std::string_view name) { return excluded.contains(name); })) {
    c.diags.error("T55", v.syntax.excluded_routes[0].span, "every action is excluded");
  }
  for (const ast::Action& syntax : v.syntax.actions) {
    std::optional<checked::Action> action = check_action(v, syntax);
    if (action && !excluded.contains(syntax.route.text))
      v.checked.actions.push_back(std::move(*action));
  }
  if (with_time != nullptr) v.checked.actions.push_back(time_action(v, with_time->span));
}

bool subtracts(const ir::Module& ir, const checked::Transform& transform) {
  bool found = false;
  ir::walk(ir, transform.value, [&](const ir::Expr& part) {
    found = found || (part.is(Op::subtract) &&
                      ir[part.operands[0]].node == ir::ExprNode{ir::MemberRef{transform.member}});
  });
  return found;
}

/// Such a check holds only for as long as that action never completes.
void warn_of_fixed_member(InvariantContext& v, ExprId condition) {
  Context& c = v.p.c;
  const ir::Expr& test = c.ir[condition];
  if (!test.is(Op::equal)) return;
  const bool is_mirrored = c.ir.known_word(test.operands[0]).has_value();
  const auto* const read = c.ir[test.operands[is_mirrored ? 1 : 0]].as<ir::MemberRef>();
  if (read == nullptr || !c.ir.known_word(test.operands[is_mirrored ? 0 : 1])) return;
  for (const checked::Action& action : v.checked.actions) {
    const auto* const call = action.steps.back().as<checked::Call>();
    if (call == nullptr || !call->route) continue;
    for (const checked::Transform& transform : c.routes[*call->route].transforms) {
      if (transform.member != read->member || !subtracts(c.ir, transform)) continue;
      c.diags.warning("W15", test.span,
                      "this equates `{}` with a constant, but `{}` subtracts from it",
                      c.ir[read->member].name, action.header.name);
      return;
    }
  }
}

}  // namespace

Participant* InvariantContext::find_participant(const std::optional<ast::Name>& name, Span span) {
  if (!name && participants.size() == 1) return participants.data();
  const auto names = map_each(participants, [](const Participant& each) { return each.name.text; });
  if (!name) {
    p.c.diags.error("I9", span, "this needs the name of an instance, such as `{}`", names[0]);
    return nullptr;
  }
  const auto found = std::ranges::find(names, name->text);
  if (found != names.end()) return &participants[static_cast<std::size_t>(found - names.begin())];
  p.c.diags.error("I9", name->span, "there is no instance `{}`", name->text)
      .suggest(name->text, names);
  return nullptr;
}

ExprId InvariantContext::traced_condition(const ast::Expr* condition, Code code) {
  p.checker.test.trace = trace;
  const ExprId checked_condition = p.checker.check(condition, {.type = ir::kBool, .code = code});
  p.checker.test.trace = nullptr;
  return checked_condition;
}

void check_invariant(Context& c, const ast::Invariant& syntax) {
  const Attributes attributes(
      c, syntax.attributes,
      {"tag", "instantiates", "runs", "depth", "with_time", "fail_on_revert"});
  const std::vector<ir::EntityId> entities = entities_of(c, syntax);
  if (entities.empty()) return;
  InvariantContext v{
      .syntax = syntax,
      .p = TestContext(c, entities[0], false),
      .fails_on_revert = c.options.fail_on_revert || attributes.find("fail_on_revert") != nullptr};
  ir::Test& header = v.checked.header;
  header = {{.title = std::string{syntax.title.text},
             .tag = attributes.text("tag").value_or(""),
             .span = syntax.span,
             .subject = entities[0],
             .has_several_instances = syntax.names_instances()},
            true};
  header.runs = attributes.count(c, "runs");
  header.depth = attributes.count(c, "depth");
  declare_participants(v, entities);
  check_setup(v);
  for (const ast::LetStep& let : syntax.tracked) {
    if (auto bound = v.p.let(let, let.name.span.to(let.value->span), "I13"))
      v.checked.setup.push_back(std::move(*bound));
  }
  const DerivedFunctions derived(v.p, syntax.derived);
  TraceCounters counters(v);
  v.trace = [&](ast::Name accessor, const ast::Exprs* given, Span span) {
    return counters.read(accessor, given, span);
  };
  check_actions(v, attributes.find("with_time"));
  if (syntax.checks.empty()) c.diags.error("I5", syntax.span, "this invariant has no `check`");
  for (const ast::Expr* const written : syntax.checks) {
    const ExprId condition = v.traced_condition(written, "I3");
    warn_of_fixed_member(v, condition);
    v.checked.checks.push_back({.node = ir::Expect{condition}, .span = written->span});
  }
  for (checked::Action& action : v.checked.actions) counters.count(action);
  c.program.claims.emplace_back(std::move(v.checked));
}

ir::Exprs check_assumed_invariant(TestContext& p, ast::Name title) {
  Context& c = p.c;
  std::vector<std::string_view> titles;
  std::vector<const ast::Invariant*> found;
  for (const ast::Invariant& other : c.syntax.invariants) {
    if (other.names_instances() || other.participants[0].entity.text != c.ir[p.subject].name)
      continue;
    titles.push_back(other.title.text);
    if (other.title.text == title.text) found.push_back(&other);
  }
  if (found.size() != 1) {
    Diagnostic& error =
        c.diags.error("T59", title.span, "`{}` has {} of this title", c.ir[p.subject].name,
                      found.empty() ? "no invariant" : "several invariants");
    error.help("give the whole title of one invariant that is `for` this entity alone");
    if (found.empty()) error.suggest(title.text, titles);
    return {};
  }
  const std::optional<ast::Invariant> syntax = resolve_invariant(c, *found[0]);
  if (!syntax) return {};
  const auto refuse = [&] {
    c.diags
        .error("T59", title.span,
               "this invariant uses `track` or `trace::`, which only a trace has")
        .help("state what you need in an invariant without them");
    return c.invalid();
  };
  if (!syntax->tracked.empty()) return {refuse()};
  // Its checks see none of the property's names.
  TestContext own(c, p.subject, false);
  own.checker.test.subject = p.checker.test.subject;
  const DerivedFunctions derived(own, syntax->derived);
  own.checker.test.trace = [&](ast::Name, const ast::Exprs*, Span) { return refuse(); };
  return map_each(syntax->checks, [&](const ast::Expr* written) {
    return own.checker.check(written, {.type = ir::kBool, .code = "I3"});
  });
}

}  // namespace cambrian::check
