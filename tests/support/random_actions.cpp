#include "testing/random_actions.h"

#include "ir/abi.h"
#include "support/text.h"

namespace cambrian::testing::generator {
namespace {

using Role = Route::Role;

/// Of a word.
Text abi_name(const Type& type) {
  if (type.kind == Kind::enumeration) return "uint8";
  if (type.kind == Kind::instance) return "address";
  if (!type.is_integer()) return type.name;
  return (type.number.is_signed ? "int" : "uint") + std::to_string(type.number.bits);
}

Text bytes_literal(std::string_view bytes) {
  Text escaped;
  for (const char byte : bytes) escaped += "\\x" + Word{static_cast<unsigned char>(byte)}.hex(2);
  return fill("b\"$\"", {escaped});
}

}  // namespace

Text Actions::phase(Terms& scope, bool is_last) {
  Texts actions = dice_.several(0, 2, [&] { return action(scope, {}); });
  if (is_last && route_.result != nullptr) actions.push_back(exit(scope.at_depth(2)));
  return join(actions, "\n    ");
}

Text Actions::action(Terms& scope, Nesting nesting) {
  const bool is_init = route_.role == Role::init;
  const bool writes = !route_.is_read_only();
  // Few instances exist when an init route runs, so most of its calls would fail.
  const bool calls_out = route_.role != Role::pure && (!is_init || dice_.chance(25));
  const std::vector<Route> targets = those(draft_.routes, [&](const Route& other) {
    return other.is_public() && (writes || (other.is_read_only() && !nesting.is_in_loop));
  });
  const std::vector<Route> own = those(draft_.routes, [&](const Route& other) {
    return other.entity == route_.entity && other.role <= Role::internal &&
           (writes || other.is_read_only()) && (route_.may_read_sender || !other.may_read_sender);
  });
  const bool counts_down = writes && route_.is_public() && !has_sent_to_self_ &&
                           !nesting.is_in_loop && !route_.parameters.empty() &&
                           route_.parameters[0].type->is_unsigned();
  const auto feature = [&](Feature which, bool is_possible, unsigned weight) {
    return when(calls_out && is_possible, dice_.with(which, weight));
  };
  const bool has_private =
      contains(map_each(own, [](const Route& r) { return r.role; }), Role::internal);
  return dice_.choose({
      {4, [&] { return scope.let(); }},
      {when(writes, dice_.has(Feature::events) ? 10 : 1), [&] { return emit(scope); }},
      {when(nesting.depth < 2, 4), [&] { return branch(scope, nesting); }},
      {when(nesting.depth < 2 && writes, 2),
       [&] {
         const Typed items = scope.source();
         Terms body = scope;
         const Nesting inside{.depth = nesting.depth + 1, .is_in_loop = true};
         return fill("for $ in $ => [ $ $ ]",
                     {body.bind(items.type), items.text, action(body, inside), emit(body)});
       }},
      {when(!own.empty() && route_.role != Role::pure, has_private ? 12 : 2),
       [&] {
         const Route target = dice_.pick(own);
         return fill("call $($)", {target.name, scope.slots(types_of(target.parameters))});
       }},
      {feature(Feature::sends, !targets.empty(), 18),
       [&] {
         const Route target = dice_.pick(targets);
         return send(scope, nesting, target, destination(scope, target.entity));
       }},
      {feature(Feature::sends, counts_down, 4), [&] { return send_to_self(scope); }},
      {feature(Feature::externs, !targets.empty(), 8),
       [&] { return send_as_extern(scope, nesting, dice_.pick(targets)); }},
      {feature(Feature::externs, !nesting.is_in_loop, 3),
       [&] { return send_as_extern(scope, nesting, getter(dice_.below(draft_.entities.size()))); }},
      {feature(Feature::transfers, writes, 9), [&] { return transfer(scope); }},
      {feature(Feature::deployments, writes && !has_deployed_, 6), [&] { return deploy(scope); }},
  });
}

Text Actions::branch(const Terms& scope, Nesting nesting) {
  ++nesting.depth;
  const auto arm = [&](bool may_exit) {
    Terms inner = scope;
    const Texts actions =
        dice_.several(may_exit ? 0 : 1, 1, [&] { return action(inner, nesting); });
    if (!may_exit) return join(actions);
    return join(actions) + " " +
           (nesting.is_in_loop || dice_.chance(35) ? failure(inner) : exit(inner));
  };
  const Text start = fill("if $ => [ $ ]", {scope.condition(), arm(dice_.chance(35))});
  return dice_.chance(30) ? fill("$ else [ $ ]", {start, arm(false)}) : start;
}

Text Actions::exit(const Terms& scope) {
  if (route_.result == nullptr) return "return()";
  const bool spreads = route_.result->kind == Kind::tuple && dice_.chance(50);
  return fill("return($)", {scope.slots(spreads ? route_.result->parts : TypeRefs{route_.result})});
}

Signal Actions::declare(bool is_event) {
  std::vector<Signal>& known = is_event ? draft_.events : draft_.errors;
  if (!known.empty() && dice_.chance(60)) return dice_.pick(known);
  Signal signal{.name = dice_.global(is_event ? "Noted" : "Refused")};
  Texts fields;
  for (const Text& name : dice_.labels(dice_.between(dice_.chance(10) ? 0 : 1, 3))) {
    signal.fields.push_back(draft_.types.any(&Type::is_public));
    fields.push_back((is_event && dice_.chance(25) ? "indexed " : "") +
                     formals({{name, signal.fields.back()}}));
  }
  const bool is_inside = draft_.entities.size() == 1 && dice_.chance(40);
  (is_inside ? draft_.entities[0].declarations : draft_.declarations)
      .push_back(fill("$ $($);", {is_event ? "event" : "error", signal.name, join(fields)}));
  return known.emplace_back(signal);
}

Text Actions::failure(const Terms& scope) {
  if (dice_.chance(50)) return "throw " + dice_.one_of({"0", "1", "7", "4294967295"});
  const Signal error = declare(false);
  return fill("throw $($)", {error.name, scope.at_depth(0).slots(error.fields)});
}

Text Actions::emit(const Terms& scope) {
  const Signal event = declare(true);
  return fill("emit $($);", {event.name, scope.slots(event.fields)});
}

Text Actions::destination(const Terms& scope, std::size_t entity) {
  const Entity& target = draft_.entities[entity];
  if (dice_.chance(30)) return scope.typed(draft_.types.instance(target.name));
  if (entity == route_.entity && dice_.chance(70)) return "sys::address";
  return target.address(dice_.chance(90) ? 0 : target.identities.size() - 1);
}

Text Actions::payment(const Terms& scope) {
  const Text amount = scope.small(draft_.types.any(&Type::is_unsigned), 5);
  return dice_.chance(50) ? amount : fill("std::math::min($, sys::balance)", {amount});
}

Text Actions::send(Terms& scope, Nesting nesting, const Route& target, const Text& destination) {
  Text text =
      fill("$($) ~> $", {target.name, scope.slots(types_of(target.parameters)), destination});
  if (target.role == Role::accept && dice_.chance(70))
    text += fill(" with { value: $ }", {payment(scope)});
  const bool may_capture = target.result != nullptr && !nesting.is_in_loop;
  if (!may_capture || (!route_.is_read_only() && dice_.chance(20))) return text;
  const Typed result{dice_.fresh("got"), target.result};
  scope = scope.with({result, result});
  if (nesting.depth == 0) captured_.push_back(result);
  return fill("var $ = $;", {result.text, text});
}

Text Actions::send_as_extern(Terms& scope, Nesting nesting, const Route& actual) {
  const Route believed = dice_.chance(50) ? actual : mistaken(actual);
  const Text name = dice_.global("Foreign");
  const Text kind = believed.role == Role::accept ? "accept " : "";
  draft_.declarations.push_back(fill(
      "extern entity $ { $route $($)$; }",
      {name, believed.is_read_only() ? "view " : kind, believed.name, formals(believed.parameters),
       believed.result == nullptr ? "" : " -> " + believed.result->name}));
  const Text address =
      draft_.pinned(draft_.types.instance(name), destination(scope, actual.entity));
  return send(scope, nesting, believed, address);
}

/// What the contract of the entity answers besides its routes.
Route Actions::getter(std::size_t entity) {
  const Entity& owner = draft_.entities[entity];
  Typeds all{{"_factory", draft_.types.basic(Kind::address)}};
  for (const Typeds* const some : {&owner.constants, &owner.identity, &owner.members})
    append(all, *some);
  const Typed chosen = dice_.pick_recent(all);
  Route route{.role = Role::view, .name = chosen.text, .result = chosen.type, .entity = entity};
  while (route.result->kind == Kind::map) {
    route.parameters.push_back({dice_.fresh("p"), route.result->parts[0]});
    route.result = route.result->parts[1];
  }
  if (route.result->kind == Kind::vector && !route.parameters.empty()) {
    route.parameters.push_back({dice_.fresh("p"), draft_.types.u256()});
    route.result = route.result->parts[0];
  }
  if (!route.result->is_public()) route.result = draft_.types.u8();
  // A structure comes as separate values, which a tuple reads right and the structure may not.
  if (route.result->kind == Kind::record && route.result->parts.size() > 1)
    route.result = draft_.types.tuple(route.result->parts);
  return route;
}

/// The route as a caller might wrongly believe it to be.
Route Actions::mistaken(Route route) {
  Types& types = draft_.types;
  // The selector stays the same.
  for (Typed& parameter : route.parameters) {
    const Type& type = *parameter.type;
    if (type.kind == Kind::enumeration) parameter.type = types.u8();
    if (type.kind == Kind::record && type.parts.size() > 1)
      parameter.type = types.tuple(type.parts);
    if (type.kind == Kind::option) parameter.type = types.tuple({types.u8(), type.parts[0]});
  }
  const bool is_portable = route.result == nullptr || route.result->is_portable();
  if (is_portable && dice_.chance(40)) route.result = types.any(&Type::is_portable);
  if (!route_.is_read_only() && dice_.chance(50)) {
    route.role = dice_.pick<Role>({Role::plain, Role::accept, Role::view});
    if (dice_.chance(20)) route.result = nullptr;
  }
  if (dice_.chance(15)) route.name = dice_.global("absent");
  return route;
}

/// Re-enters the route until its first argument is zero. Without a limit, that may go too deep.
Text Actions::send_to_self(const Terms& scope) {
  has_sent_to_self_ = true;
  const Text& left = route_.parameters[0].text;
  Texts arguments{left + " - 1"};
  for (const Typed& parameter : std::span{route_.parameters}.subspan(1))
    arguments.push_back(scope.slot(parameter.type));
  return fill(
      "if $ > 0$ => [ $($) ~> sys::address ]",
      {left, dice_.chance(40) ? "" : fill(" && $ < 4", {left}), route_.name, join(arguments)});
}

Text Actions::transfer(const Terms& scope) {
  const std::vector<Route> targets = those(draft_.routes, [](const Route& route) {
    return route.is_public() && std::ranges::all_of(types_of(route.parameters), &Type::is_word);
  });
  const std::vector<Route> receivers =
      those(draft_.routes, [](const Route& route) { return route.role >= Role::receive; });
  Texts options =
      dice_.several(dice_.chance(70) ? 1 : 0, 1, [&] { return "value: " + payment(scope); });
  const auto with_data = [&](const Text& data) {
    options.push_back(fill("$: $", {dice_.one_of({"data", "payload"}), data}));
  };
  const Text to = dice_.choose({
      {3, [&] { return scope.typed(draft_.types.basic(Kind::account)); }},
      {when(!receivers.empty(), 8),
       [&] { return destination(scope, dice_.pick(receivers).entity); }},
      {1,
       [&] {
         with_data(scope.slot(draft_.types.basic(Kind::bytes)));
         return scope.slot(draft_.types.basic(Kind::account));
       }},
      {when(!targets.empty(), 4),
       [&] {
         const Route target = dice_.pick(targets);
         if (target.role != Role::accept && !dice_.dares()) options.clear();
         with_data(call_data(target));
         return destination(scope, target.entity);
       }},
  });
  dice_.shuffle(options);
  return fill(options.empty() ? "~> $" : "~> $ with { $ }", {to, join(options)});
}

/// Some of it is cut short, is too long, or has a word that is outside its type.
Text Actions::call_data(const Route& target) {
  const Texts names = map_each(target.parameters, [](const Typed& p) { return abi_name(*p.type); });
  std::string data = ir::selector(fill("$($)", {target.name, join(names, ",")}));
  for (std::size_t i = 0; i < names.size(); ++i)
    data += Word{dice_.below(dice_.chance(15) ? 300 : 2)}.big_endian();
  if (dice_.chance(20)) data.resize(data.size() + 2 - dice_.below(5));
  return bytes_literal(data);
}

Text Actions::deploy(const Terms& scope) {
  has_deployed_ = true;
  const Entity& entity = draft_.entities[dice_.below(draft_.entities.size())];
  Texts arguments = entity.identities.back();
  if (entity.identity.size() == 1) {
    arguments[0] =
        fill("if $ { $ } else { $ }", {scope.condition(), entity.identities[1][0], arguments[0]});
  }
  if (entity.init && !entity.init->parameters.empty())
    arguments.push_back(scope.slots(types_of(entity.init->parameters)));
  Text text = fill("deploy $($)", {entity.name, join(arguments)});
  if (dice_.chance(35)) text += fill(" with { value: $ }", {payment(scope)});
  // An identity is used up by one deployment, so most calls should not try.
  return dice_.chance(70) ? fill("if $ => [ $ ]", {scope.condition(), text}) : text;
}

}  // namespace cambrian::testing::generator
