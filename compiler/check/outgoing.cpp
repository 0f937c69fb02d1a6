#include "check/route_parts.h"
#include "ir/walk.h"

// The actions that run other code: sends, transfers, deployments and `call`.
namespace cambrian::check {
namespace {

using Role = ir::Route::Role;

struct Payment {
  ExprId value;
  ExprId data;
};

Payment check_extras(RouteContext& r, const ast::Extras& extras, bool takes_data) {
  Context& c = r.c;
  Payment payment{.value = c.ir.literal(ir::kU256, 0), .data = c.ir.literal(ir::kBytes, 0)};
  if (extras.bare != nullptr) {
    c.diags.error("V86", extras.bare->span, "this does not say which option it is")
        .help(fmt::format("write `with {{ value: {} }}`", c.sources.excerpt(extras.bare->span)));
  }
  UniqueNames given(c);
  for (const auto& [name, value] : extras.options) {
    if (name.text == "value") {
      given.add(name);
      payment.value = r.checker.check(value, {.type = ir::kU256, .code = "V76"});
      // The data is written first here, so its panic wins.
      if (c.ir[payment.data].facts.may_fail() && c.ir[payment.value].facts.may_fail()) {
        payment.value = c.ir.let({c.ir.bind("unused", payment.data)}, payment.value);
      }
    } else if (takes_data && (name.text == "data" || name.text == "payload")) {
      given.add({.text = "data", .span = name.span});
      payment.data = r.checker.check(value, {.type = ir::kBytes, .code = "V76"});
    } else {
      c.diags.warning("W25", name.span, "the option `{}` has no effect here", name.text)
          .suggest(name.text, std::array<std::string_view, 1>{"value"});
      // It is not evaluated, but what it names counts as read.
      for (const std::string_view variable : r.checker.variables().names()) {
        if (c.sources.text(value->span).find(variable) != std::string_view::npos) {
          r.checker.variables().find(variable)->is_read = true;
        }
      }
    }
  }
  return payment;
}

/// The `X` of a destination `X.address(...)` if nothing has that name.
std::optional<ast::Name> unknown_target(RouteContext& r, const ast::Expr* destination) {
  const auto* const call = std::get_if<ast::MethodCall>(&destination->node);
  const auto* const path =
      call == nullptr ? nullptr : std::get_if<ast::Path>(&call->receiver->node);
  if (path == nullptr || path->names.size() != 1 || call->method.text != "address")
    return std::nullopt;
  const std::string_view name = path->names[0].text;
  const Namespace& home = r.checker.home();
  const bool is_known = r.c.entities.contains(name) ||
                        r.checker.variables().find(name) != nullptr ||
                        home.members.contains(name) || home.constants.contains(name);
  return is_known ? std::nullopt : std::optional{path->names[0]};
}

/// Null after an error.
const ir::RouteId* find_target(Context& c, ExprId destination, ast::Name name) {
  const Owner entity = c.type_of(destination).entity;
  const Span span = c.ir[destination].span;
  if (c.is_invalid(destination)) return nullptr;
  if (!entity) {
    c.diags
        .error("V23", span, "a send needs an `Address<E>`, and this is {}",
               c.describe(c.ir.type_of(destination)))
        .help("give it the type `Address<E>`, where `E` is an entity or an `extern entity`");
    return nullptr;
  }
  const std::string& owner = c.ir[*entity].name;
  const Table<ir::RouteId>& routes = c.namespaces[*entity].routes;
  const ir::RouteId* const route = find_in(routes, name.text);
  if (c.undeclared.contains(owner)) {
    c.diags.error("E22", span, "`{}` is declared nowhere", owner)
        .help(fmt::format("declare its routes in an `extern entity {}`", owner));
  } else if (route == nullptr) {
    c.diags.error("V23", name.span, "`{}` has no route `{}`", owner, name.text)
        .suggest(name.text, names_in(routes));
  } else if (c.ir[*route].role != Role::ordinary) {
    c.diags.error("V23", name.span, "nothing can be sent to `{}`, which has no selector", name.text)
        .help("a private route takes `call`, an init route `deploy`, and the others a transfer");
  } else {
    return route;
  }
  return nullptr;
}

/// The rules that depend on the target's mutability, which may not be known yet.
void check_promises_later(RouteContext& r, const ir::Send& send, Span span) {
  Context& c = r.c;
  const bool is_view = r.syntax.kind == ast::RouteKind::view;
  const bool pays = c.ir.known_word(send.value) != Word{} && !c.is_invalid(send.value);
  c.after_routes.emplace_back([&c, is_view, pays, span, id = send.route] {
    const ir::Route& target = c.ir[id];
    if (is_view && !target.is_read_only()) {
      c.diags.error("E29", span, "a `view` route cannot capture from `{}`, which is not read-only",
                    target.name);
    } else if (pays && target.mutability != ir::Mutability::payable) {
      c.diags.error("V86", span, "`{}` is not payable, so it cannot be sent value", target.name)
          .help("mark it `accept`");
    }
  });
}

/// `earlier` holds the deployments that may have run, each with whether it certainly has.
void find_repeats(Context& c, const ir::Block& block,
                  std::vector<std::pair<const ir::Deploy*, bool>>& earlier) {
  for (const ir::Stmt& stmt : block) {
    if (const auto* const choice = stmt.as<ir::If>()) {
      const auto before = earlier;
      for (const ir::Block* const branch : {&choice->then, &choice->otherwise}) {
        auto inside = before;
        find_repeats(c, *branch, inside);
        for (std::size_t i = before.size(); i < inside.size() && !ir::always_exits(*branch); ++i) {
          earlier.emplace_back(inside[i].first, false);
        }
      }
    }
    const auto* const deploy = stmt.as<ir::Deploy>();
    if (deploy == nullptr) continue;
    const auto is_same_entity = [&](const auto& other) {
      return other.first->entity == deploy->entity;
    };
    const bool is_certain = std::ranges::any_of(earlier, [&](const auto& other) {
      return other.second && is_same_entity(other) &&
             ir::same_expressions(c.ir, other.first->arguments, deploy->arguments) &&
             std::ranges::none_of(deploy->arguments, [&](ExprId id) {
               return c.ir[id].facts.has(ir::Facts::reads_state | ir::Facts::reads_balance);
             });
    });
    const std::string& name = c.ir[deploy->entity].name;
    if (is_certain) {
      c.diags.error("V45", stmt.span,
                    "this instance of `{}` has just been deployed, so this always fails", name);
    } else if (std::ranges::any_of(earlier, is_same_entity)) {
      c.diags.warning("V45", stmt.span,
                      "`{}` is deployed twice, which fails unless the identities differ", name);
    }
    earlier.emplace_back(deploy, true);
  }
}

}  // namespace

Statement check_send(RouteContext& r, const ast::Send& act, Span span) {
  Context& c = r.c;
  const bool is_view_capture = act.capture && r.syntax.kind == ast::RouteKind::view;
  if (!is_view_capture && !r.allow_effect(span, act.route ? "send" : "transfer"))
    return std::nullopt;
  if (const std::optional<ast::Name> unknown = unknown_target(r, act.destination)) {
    c.diags.error("E22", unknown->span, "`{}` is declared nowhere", unknown->text)
        .suggest(unknown->text, names_in(c.entities));
    return std::nullopt;
  }
  if (!act.route) {
    const ExprId destination =
        r.checker.check(act.destination, {.type = ir::kAddress, .code = "V76"});
    const Payment payment = check_extras(r, act.extras, true);
    return ir::Transfer{.destination = destination, .value = payment.value, .data = payment.data};
  }
  const ExprId destination = r.checker.infer(act.destination);
  const ir::RouteId* const id = find_target(c, destination, *act.route);
  if (id == nullptr) return std::nullopt;
  const ir::Route& target = c.ir[*id];
  ir::Send send{
      .route = *id, .destination = destination, .value = check_extras(r, act.extras, false).value};
  send.arguments = r.checker
                       .arguments(act.arguments, c.ir.types_of(target.parameters), *act.route,
                                  r.checker.call_codes())
                       .value_or(ir::Exprs{});
  if (act.capture && target.result) {
    send.result = c.ir.locals.add({.name = std::string{act.capture->text}, .type = *target.result});
  } else if (act.capture) {
    c.diags.error("V24", act.route->span, "`{}` has no result to capture", target.name);
  }
  check_promises_later(r, send, span);
  return send;
}

Statement check_deploy(RouteContext& r, const ast::Deploy& act, Span span) {
  Context& c = r.c;
  if (!r.allow_effect(span, "deploy")) return std::nullopt;
  const ExprId value = check_extras(r, act.extras, false).value;
  const ir::EntityId* const entity = find_in(c.entities, act.entity.text);
  if (entity == nullptr || c.ir[*entity].is_extern) {
    c.diags
        .warning("W5", act.entity.span, "`{}` is no entity of this program, so this always fails",
                 act.entity.text)
        .suggest(act.entity.text, names_in(c.entities));
    Bindings kept;
    keep_payable(c.ir, value, kept);
    for (const ast::Expr* const argument : act.arguments)
      keep_payable(c.ir, r.checker.infer(argument), kept);
    return ir::Require{.condition = c.ir.let(kept, c.ir.truth(false, span)),
                       .failure = {.kind = ir::Failure::Kind::empty}};
  }
  const auto types =
      map_each(c.ir.deployment_parameters(*entity), [](const ir::Local& p) { return p.type; });
  const auto arguments =
      r.checker.arguments(act.arguments, types, act.entity, {.count = "V32", .type = "V76"});
  if (!arguments) return std::nullopt;
  return ir::Deploy{.entity = *entity, .value = value, .arguments = *arguments};
}

Statement check_invoke(RouteContext& r, const ast::CallAct& act, Span span) {
  Context& c = r.c;
  const Table<ir::RouteId>& routes = r.checker.home().routes;
  const ir::RouteId* const id = find_in(routes, act.route.text);
  if (id == nullptr) {
    c.diags.error("V8", act.route.span, "there is no route `{}`", act.route.text)
        .suggest(act.route.text, names_in(routes));
    return std::nullopt;
  }
  ir::Route& callee = c.ir.routes[*id];
  if (callee.role == Role::init) {
    c.diags.error("V87", act.route.span, "only the factory runs an init route");
    return std::nullopt;
  }
  if (!check_route(c, *id, act.route.span)) return std::nullopt;
  const bool is_harmless = r.syntax.kind == ast::RouteKind::view && callee.is_read_only();
  if (!is_harmless && !r.allow_effect(span, fmt::format("call `{}`", callee.name)))
    return std::nullopt;
  const auto arguments = r.checker.arguments(act.arguments, c.ir.types_of(callee.parameters),
                                             act.route, r.checker.call_codes());
  callee.is_invoked = true;
  return ir::Invoke{.route = *id, .arguments = arguments.value_or(ir::Exprs{})};
}

void warn_of_repeated_deployments(Context& c, const checked::Route& route) {
  std::vector<std::pair<const ir::Deploy*, bool>> earlier;
  for (const checked::Phase& phase : route.phases) find_repeats(c, phase.actions, earlier);
}

}  // namespace cambrian::check
