#include "check/chain.h"
#include "check/property_parts.h"
#include "ir/abi.h"
#include "ir/verify.h"
#include "ir/walk.h"

namespace cambrian::check {
namespace {

using ir::Op;

class EqualityChecker {
 public:
  explicit EqualityChecker(TestContext& p) : p_(p), ir_(p.c.ir) {}

  checked::Steps run(const ast::Equality& equality) {
    compare(p_.checker.infer(equality.actual), equality.expected,
            equality.actual->span.to(equality.expected->span));
    return std::move(steps_);
  }

 private:
  void compare(ExprId actual, const ast::Expr* expected, Span span) {
    const TypeId type = ir_.type_of(actual);
    const auto* const literal = std::get_if<ast::MapLiteral>(&expected->node);
    if (ir_.is_map(type) && literal != nullptr) {
      compare_map(actual, *literal, span);
    } else {
      const ExprId value = p_.checker.check(expected, {.type = type, .code = "T53"});
      if (!p_.c.is_invalid(value)) expect(reads_alike(actual, value, span), span);
    }
  }

  /// Equality, except that two maps need only read the same at every key.
  ExprId reads_alike(ExprId a, ExprId b, Span span) {
    const ir::Type& type = ir_[ir_.type_of(a)];
    if (ir::is_comparable(ir_, ir_.type_of(a))) return ir_.primitive(Op::equal, {a, b}, span);
    if (!type.holds_map) {
      p_.c.diags
          .error("T53", span, "{} contains itself and a map, so it cannot be compared whole",
                 p_.c.describe(ir_.unboxed(ir_.type_of(a))))
          .help("`expect` its parts one by one");
      return ir_.truth(false, span);
    }
    Bindings bindings;
    a = p_.checker.share(a, "actual", bindings);
    b = p_.checker.share(b, "expected", bindings);
    ir::Exprs conditions;
    if (type.kind == ir::TypeKind::map) {
      conditions = {items_read_alike(a, b, span), items_read_alike(b, a, span)};
    } else if (type.kind == ir::TypeKind::vector) {
      conditions = {reads_alike(ir_.primitive(Op::size, {a}), ir_.primitive(Op::size, {b}), span),
                    items_read_alike(a, b, span)};
    }
    for (std::size_t i = 1; i < type.variants.size(); ++i) {
      conditions.push_back(
          reads_alike(has_variant(ir_, a, i, span), has_variant(ir_, b, i, span), span));
    }
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      conditions.push_back(reads_alike(ir_.project(a, i), ir_.project(b, i), span));
    }
    ExprId all = conditions[0];
    for (const ExprId next : std::span{conditions}.subspan(1))
      all = ir_.primitive(Op::logical_and, {all, next}, span);
    demand_small_expansion(p_.c, all);
    return ir_.let(bindings, all);
  }

  /// Whether each item of a collection reads like the one in its place in the other.
  ExprId items_read_alike(ExprId source, ExprId other, Span span) {
    Chain chain(p_.checker, source);
    const ir::Round round = chain.round();
    const ExprId counterpart =
        ir_.primitive(round.key ? Op::map_get : Op::index,
                      {other, ir_.read(round.key.value_or(round.position))}, span);
    const ir::LocalId alike = ir_.locals.add({.name = "alike", .type = ir::kBool});
    return chain.fold(alike, ir_.truth(true), reads_alike(ir_.read(round.item), counterpart, span),
                      ir_.read(alike), span);
  }

  /// Each listed key reads its value, and every other key reads the default.
  void compare_map(ExprId actual, const ast::MapLiteral& literal, Span span) {
    const Slot key_slot{.type = ir_[ir_.type_of(actual)].key, .code = "T53"};
    ir::Exprs listed{actual};
    for (std::size_t i = 0; i < literal.keys.size(); ++i) {
      const Span entry = literal.keys[i]->span.to(literal.values[i]->span);
      listed.push_back(p_.checker.check(literal.keys[i], key_slot));
      compare(ir_.primitive(Op::map_get, {actual, listed.back()}, entry), literal.values[i], entry);
    }
    expect(ir_.primitive(Op::map_only, std::move(listed), span), span);
  }

  void expect(ExprId condition, Span span) {
    steps_.push_back({.node = ir::Expect{condition}, .span = span});
  }

  TestContext& p_;
  ir::Module& ir_;
  checked::Steps steps_;
};

/// The name at the start of a path such as `m[k].f`.
ast::Name root_of(const ast::Expr* path) {
  if (const auto* const index = std::get_if<ast::Index>(&path->node)) return root_of(index->base);
  if (const auto* const select = std::get_if<ast::Select>(&path->node))
    return root_of(select->base);
  return std::get<ast::Path>(path->node).names[0];
}

void index_routes(Context& c) {
  for (const ir::RouteId id : c.ir.routes.ids()) c.routes_named[c.ir[id].name].push_back(id);
  for (const checked::Route& route : c.program.routes) {
    const auto note = [&](const ir::Stmt& stmt) {
      if (const auto* const send = stmt.as<ir::Send>())
        c.sends.emplace(c.ir[route.id].owner.value(), send->route);
    };
    for (const checked::Phase& phase : route.phases) ir::walk(phase.actions, note);
  }
}

/// The route that an expected send names. Where the destination does not tell the entity, it is one
/// that the called entity sends to, or else any, as long as they all have one signature.
std::optional<ir::RouteId> sent_route(TestContext& p, const ast::Effect& effect, ast::Name name,
                                      ExprId destination) {
  Context& c = p.c;
  if (const Owner entity = c.type_of(destination).entity) {
    if (const auto* const route = find_in(c.namespaces[*entity].routes, name.text)) return *route;
  }
  if (c.routes_named.empty()) index_routes(c);
  const Owner callee = p.checker.test.callee;
  Map<std::string, ir::RouteId> by_signature;
  for (const bool takes_any : {false, true}) {
    for (const ir::RouteId id : c.routes_named[name.text]) {
      const bool is_sent = callee && c.sends.contains({*callee, id});
      if ((is_sent || takes_any) && c.ir[id].parameters.size() == effect.arguments.size())
        by_signature.try_emplace(ir::signature(c.ir, id), id);
    }
    if (!by_signature.empty()) break;
  }
  if (by_signature.size() == 1) return by_signature.begin()->second;
  c.diags
      .error("T29", name.span, "{} `{}` with these arguments",
             by_signature.empty() ? "no entity has a route" : "several entities have a route",
             name.text)
      .help(by_signature.empty()
                ? ""
                : "give the destination its type, as in `let to: Address<E> = ...`");
  return std::nullopt;
}

ExprId call_data(TestContext& p, const ast::Effect& effect, ast::Name name, ExprId destination) {
  ir::Module& ir = p.c.ir;
  const std::optional<ir::RouteId> route = sent_route(p, effect, name, destination);
  if (!route) return p.c.invalid();
  const auto arguments = p.checker.arguments(effect.arguments, ir.types_of(ir[*route].parameters),
                                             name, {.count = "T29", .type = "T53"});
  if (!arguments) return p.c.invalid();
  const std::string selector = ir::selector(ir::signature(ir, *route));
  if (arguments->empty()) return ir.text(ir::kBytes, selector, effect.span);
  return ir.primitive(Op::pack,
                      {ir.literal(ir::kBytes4, Word::from_big_endian(selector)),
                       ir.primitive(Op::encode, *arguments, effect.span)},
                      effect.span);
}

ir::EffectPattern check_effect(TestContext& p, const ast::Effect& effect) {
  if (effect.destination == nullptr) {
    if (effect.route) {
      p.c.diags.warning("E11", effect.span,
                        "`{}` is an effect of TVM chains, and counts as `..` here",
                        effect.route->text);
    }
    return {};
  }
  const ExprId destination = p.checker.infer(effect.destination);
  ir::EffectPattern pattern{.destination =
                                coerce(p.c, destination, {.type = ir::kAddress, .code = "T53"})};
  if (effect.route) pattern.data = call_data(p, effect, *effect.route, destination);
  for (const auto& [name, value] : effect.options) {
    if (name.text == "value" && !pattern.value) {
      pattern.value = p.checker.check(value, {.type = ir::kU256, .code = "T53"});
    } else {
      p.c.diags.error("T58", name.span, "an expected effect takes only one `value`")
          .help("write `with { value: ... }`");
    }
  }
  return pattern;
}

}  // namespace

checked::Steps check_state(TestContext& p, const ast::ExpectState& step) {
  checked::Steps steps;
  for (const ast::Equality& entry : step.entries) {
    const ast::Name root = root_of(entry.actual);
    if (p.find_member(p.subject, root, "T4") == nullptr) continue;
    p.checker.test.member_at = root.span;
    append(steps, check_equality(p, entry));
  }
  return steps;
}

ir::ExpectEffects check_effects(TestContext& p, const ast::ExpectEffects& step) {
  return {
      map_each(step.effects, [&](const ast::Effect& effect) { return check_effect(p, effect); })};
}

checked::Steps check_equality(TestContext& p, const ast::Equality& equality) {
  return EqualityChecker(p).run(equality);
}

}  // namespace cambrian::check
