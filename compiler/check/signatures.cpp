#include "check/context.h"

// The types in the headers of events, errors, members and routes.
namespace cambrian::check {
namespace {

constexpr std::size_t kMostIndexed = 3;

void check_distinct(Context& c, const std::vector<ast::TypedName>& names) {
  if (names.size() < 2) return;
  UniqueNames seen(c);
  for (const ast::TypedName& item : names) seen.add(item.name);
}

void check_public(Context& c, TypeId type, Span span) {
  if (!c.ir[type].holds_map && !c.ir[type].holds_box) return;
  c.diags.error("V83", span, "{} cannot be passed into or out of a contract",
                c.ir[type].holds_map ? "a `HashMap`" : "a type that contains itself");
}

}  // namespace

std::vector<ir::LocalId> declare_parameters(Context& c, const std::vector<ast::TypedName>& list,
                                            const Namespace& home) {
  check_distinct(c, list);
  return map_each(list, [&](const ast::TypedName& parameter) {
    return c.ir.locals.add(
        {.name = std::string{parameter.name.text}, .type = resolve_type(c, parameter.type, home)});
  });
}

void type_signal(Context& c, ir::SignalId id, const ast::Signal& syntax) {
  ir::Signal& signal = c.ir.signals[id];
  check_distinct(c, syntax.fields);
  std::size_t indexed = 0;
  for (const ast::TypedName& field : syntax.fields) {
    signal.fields.push_back({.name = std::string{field.name.text},
                             .type = resolve_type(c, field.type, c.names_of(signal.owner)),
                             .indexed = field.indexed});
    check_public(c, signal.fields.back().type, field.type.span);
    if (field.indexed && ++indexed == kMostIndexed + 1) {
      c.diags.error("V36", field.name.span, "an event has at most three `indexed` fields");
    }
  }
}

void type_member(Context& c, ir::MemberId id) {
  ir::Member& member = c.ir.members[id];
  const ast::Member& syntax = *c.members[id];
  member.is_identity = syntax.is_identity;
  member.type = resolve_type(c, syntax.header.type, c.names_of(member.owner));
  if (member.is_identity) check_public(c, member.type, syntax.header.type.span);
}

void type_route(Context& c, ir::RouteId id) {
  ir::Route& route = c.ir.routes[id];
  const ast::Route& syntax = *c.routes[id].syntax;
  const Namespace& home = c.names_of(route.owner);
  route.parameters = declare_parameters(c, syntax.parameters, home);
  if (syntax.result) route.result = resolve_type(c, *syntax.result, home);
  if (route.role == ir::Route::Role::internal) return;
  for (std::size_t i = 0; i < route.parameters.size(); ++i) {
    check_public(c, c.ir[route.parameters[i]].type, syntax.parameters[i].type.span);
  }
  if (route.result && syntax.result) check_public(c, *route.result, syntax.result->span);
}

}  // namespace cambrian::check
