#include "check/route_parts.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using ir::Op;

/// The result of one transform in one phase.
struct Entry {
  WrittenTransform written;
  const ast::Expr* result;
  ir::LocalId next;
  Progress progress = Progress::waiting;
};

/// The `{}` that a result's chain of inserts starts from, if there is one. `bound` gathers the same
/// for each `let` on the way.
const ir::Expr* replaced_map(const ir::Module& ir, ExprId result,
                             Map<ir::LocalId, const ir::Expr*>& bound) {
  const ir::Expr& expr = ir[result];
  const auto in_operand = [&](std::size_t i) { return replaced_map(ir, expr.operands[i], bound); };
  if (const auto* const read = expr.as<ir::LocalRef>()) return bound[read->local];
  if (const auto* const let = expr.as<ir::Let>()) {
    const ir::Expr* const found = in_operand(0);
    bound[let->local] = found;
    return in_operand(1);
  }
  if (expr.as<ir::Branch>() != nullptr) {
    const ir::Expr* const found = in_operand(1);
    return found != nullptr ? found : in_operand(2);
  }
  if (!expr.is(Op::map_insert) && !expr.is(Op::map_remove)) return nullptr;
  return ir[expr.operands[0]].is_zero() ? &ir[expr.operands[0]] : in_operand(0);
}

/// Checks the transforms of one phase. One that reads `^m` has that of `m` checked first, which
/// yields the order of evaluation.
class PhaseChecker {
 public:
  PhaseChecker(RouteContext& r, std::size_t number, checked::Phase& phase)
      : r_(r), c_(r.c), route_(r.id), number_(number), phase_(phase) {}

  void add(const WrittenTransform& written, const ast::Field& result) {
    const ir::Member& member = c_.ir[written.member];
    const ir::LocalId next = c_.ir.locals.add({.name = "next_" + member.name, .type = member.type});
    const Entry entry{.written = written, .result = result.value, .next = next};
    if (entries_.try_emplace(written.member, entry).second) return;
    c_.diags.error("V75", written.syntax->span,
                   "`{}` already has a result for this route and phase", member.name);
  }

  void run() {
    for (auto& [member, entry] : entries_) check(entry);
  }

 private:
  void check(Entry& entry) {
    if (entry.progress != Progress::waiting) return;
    entry.progress = Progress::working;
    const ir::Route& route = c_.ir[route_];
    const ir::Member& member = c_.ir[entry.written.member];
    const Nested nested(c_);
    ExprChecker checker(c_, Place::transform, r_.checker.home());
    checker.next_value = [this](ir::MemberId id, Span span) { return next_value(id, span); };
    checker.captures = {.names = &r_.capture_names, .code = "V26"};
    for (const Capture& capture : r_.captures) {
      if (capture.phase < number_) checker.variables().add(capture.name, capture.value);
    }
    const Bindings parts = bind_patterns(checker, entry.written.syntax->patterns);
    const ExprId value =
        checker.within(parts, checker.check(entry.result, {.type = member.type, .code = "V50"}));
    const bool is_init = route.role == ir::Route::Role::init;
    Map<ir::LocalId, const ir::Expr*> bound;
    if (const ir::Expr* const empty = replaced_map(c_.ir, value, bound);
        empty != nullptr && !is_init) {
      c_.diags.error("V82", empty->span, "this would replace the whole of `{}`", member.name)
          .help(fmt::format("to add an entry, write `{}.insert(k, v)`", member.name));
    }
    phase_.transforms.push_back({.member = entry.written.member,
                                 .value = value,
                                 .next = entry.next,
                                 .span = entry.result->span});
    c_.routes[route_].transforms.push_back(phase_.transforms.back());
    entry.progress = Progress::done;
  }

  Bindings bind_patterns(ExprChecker& checker, const std::vector<ast::Pattern>& patterns) {
    const std::vector<ir::LocalId>& parameters = c_.ir[route_].parameters;
    UniqueNames names(c_);
    Bindings parts;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (patterns[i].kind == ast::Pattern::Kind::name) names.add(patterns[i].name);
      const ExprId argument =
          patterns.size() == parameters.size() ? c_.ir.read(parameters[i]) : c_.invalid();
      checker.bind(patterns[i], argument, ExprChecker::Binder::parameter, parts);
    }
    return parts;
  }

  ExprId next_value(ir::MemberId id, Span span) {
    const auto found = entries_.find(id);
    if (found == entries_.end()) return c_.ir.add(ir::MemberRef{id}, {}, c_.ir[id].type, span);
    if (found->second.progress == Progress::working) {
      c_.diags.error("V3", span, "the new value of `{}` depends on itself", c_.ir[id].name);
      return c_.invalid();
    }
    check(found->second);
    return c_.ir.read(found->second.next, span);
  }

  RouteContext& r_;
  Context& c_;
  ir::RouteId route_;
  std::size_t number_;
  checked::Phase& phase_;
  Map<ir::MemberId, Entry> entries_;
};

/// Empty after an error.
std::optional<std::size_t> phase_of(Context& c, const ast::Route& route, const ast::Field& result) {
  const ast::Name tag = result.name;
  if (tag.text.empty() != route.phases.empty()) {
    if (tag.text.empty()) {
      c.diags
          .error("V14", result.value->span, "`{}` has phases, so this needs the name of one",
                 route.name.text)
          .help(fmt::format("write `{}: ...`", route.phases[0].name.text));
    } else {
      c.diags.error("V14", tag.span, "`{}` has no phases", route.name.text);
    }
    return std::nullopt;
  }
  if (tag.text.empty()) return 0;
  const auto names =
      map_each(route.phases, [](const ast::Phase& phase) { return phase.name.text; });
  const auto found = std::ranges::find(names, tag.text);
  if (found != names.end()) return found - names.begin();
  c.diags.error("V15", tag.span, "`{}` has no phase `{}`", route.name.text, tag.text)
      .suggest(tag.text, names);
  return std::nullopt;
}

}  // namespace

void gather_transforms(Context& c, ir::EntityId entity) {
  const Table<ir::RouteId>& routes = c.namespaces[entity].routes;
  for (const ir::MemberId id : c.ir[entity].members) {
    const ast::Member& member = *c.members[id];
    if (member.transforms.empty() && !member.is_identity) {
      c.diags.warning("W1", c.ir[id].span, "`{}` has no transform, so it never changes",
                      c.ir[id].name);
    }
    for (const ast::Transform& transform : member.transforms) {
      const ast::Name name = transform.route;
      const ir::RouteId* const route = find_in(routes, name.text);
      if (route == nullptr) {
        c.diags.error("V1", name.span, "there is no route `{}`", name.text)
            .suggest(name.text, names_in(routes));
        continue;
      }
      if (member.is_identity)
        c.diags.error("V16", transform.span, "an identity member cannot change");
      c.routes[*route].written.push_back({.member = id, .syntax = &transform});
    }
  }
}

void check_transforms(RouteContext& r, checked::Route& route) {
  Context& c = r.c;
  const ast::Route& syntax = r.syntax;
  std::vector<PhaseChecker> phases;
  phases.reserve(route.phases.size());
  for (checked::Phase& phase : route.phases) phases.emplace_back(r, phases.size(), phase);
  for (const WrittenTransform& transform : c.routes[r.id].written) {
    const ast::Name name = transform.syntax->route;
    if (syntax.kind == ast::RouteKind::view || syntax.kind == ast::RouteKind::pure) {
      const bool is_view = syntax.kind == ast::RouteKind::view;
      c.diags.error(is_view ? Code{"V9"} : Code{"V10"}, name.span,
                    "`{}` is `{}`, so it cannot change state", name.text,
                    is_view ? "view" : "pure");
    }
    const std::size_t patterns = transform.syntax->patterns.size();
    if (patterns != 0 && patterns != syntax.parameters.size()) {
      c.diags
          .error("V70", name.span, "`{}` has {}, and this names {}", name.text,
                 counted(syntax.parameters.size(), "parameter"), patterns)
          .help("give one name or `_` for each, or none at all");
    }
    for (const ast::Field& result : transform.syntax->results) {
      if (const auto phase = phase_of(c, syntax, result)) phases[*phase].add(transform, result);
    }
  }
  for (PhaseChecker& phase : phases) phase.run();
}

}  // namespace cambrian::check
