#include "testing/random_entities.h"

#include <numeric>

#include "support/text.h"
#include "support/writer.h"
#include "testing/random_actions.h"

namespace cambrian::testing::generator {
namespace {

using Role = Route::Role;

class RouteWriter {
 public:
  RouteWriter(Draft& draft, const Route& route)
      : draft_(draft),
        dice_(draft.dice),
        route_(route),
        entity_(draft.entities[route.entity]),
        depth_(dice_.chance(25) ? 2 : 1),
        outside_(draft, sight(), visible(), depth_),
        actions_(draft, route),
        results_(entity_.members.size()) {}

  void write() {
    Terms scope = outside_.with(route_.parameters);
    Terms in_transform = outside_;
    const Text patterns = join(map_each(route_.parameters, [&](const Typed& parameter) {
      return in_transform.bind(parameter.type);
    }));
    const Text head = signature() + from_clause() + result_clause() + guards(scope);

    const std::size_t count = dice_.has(Feature::phases) ? dice_.between(1, 3) : 1;
    const bool is_phased = count > 1 || dice_.chance(5);
    Texts phases;
    for (std::size_t i = 1; i <= count; ++i) {
      const Text tag = fill("step$", {std::to_string(i)});
      const Text start = is_phased ? tag + guards(scope) + ": [ " : "";
      const Typeds transformed =
          transforms(in_transform.with(actions_.captured()), is_phased ? tag + ": " : "", count);
      scope = scope.with(transformed);
      phases.push_back(start + actions_.phase(scope, i == count) + (is_phased ? " ]" : ""));
    }
    const Text body = join(phases, "\n    ");
    entity_.routes.push_back(fill("$$ => [\n    $\n]", {keyword(body), head, body}));
    for (std::size_t i = 0; i < results_.size(); ++i) {
      if (results_[i].empty()) continue;
      entity_.transforms[i].push_back(
          fill("in $($) => $", {route_.name, patterns, join(results_[i], "\n    ")}));
    }
  }

 private:
  [[nodiscard]] Sight sight() const {
    if (route_.role == Role::pure) return {};
    const bool is_paid = route_.role == Role::accept || route_.role == Role::init ||
                         route_.role == Role::receive ||
                         (!route_.is_read_only() && dice_.chance(8));
    return {
        .world = true, .sender = route_.may_read_sender, .value = is_paid, .entity = route_.entity};
  }

  [[nodiscard]] Typeds visible() const {
    Typeds variables = entity_.constants;
    if (route_.role == Role::pure) return variables;
    append(variables, entity_.identity);
    append(variables, entity_.members);
    return variables;
  }

  [[nodiscard]] Text keyword(const Text& body) const {
    // A route that does nothing else is read-only without saying so.
    const bool calls = body.find("~>") != Text::npos || body.find("call ") != Text::npos;
    switch (route_.role) {
      case Role::plain:
      case Role::fallback: return "";
      case Role::accept:
      case Role::receive: return "accept ";
      case Role::view: return calls || dice_.chance(70) ? "view " : "";
      case Role::pure: return "pure ";
      case Role::internal: return "private ";
      case Role::init:
        return route_.name == "constructor" ? "#[factory_only] " : "#[factory_only] init ";
    }
    return {};
  }

  [[nodiscard]] Text signature() const {
    return fill("$($)", {route_.name, formals(route_.parameters)});
  }
  [[nodiscard]] Text result_clause() const {
    return route_.result == nullptr ? "" : " -> " + route_.result->name;
  }

  Text from_clause() {
    const bool is_allowed = route_.may_read_sender && route_.role != Role::internal;
    if (!is_allowed || !dice_.chance(dice_.with(Feature::guards, 20))) return "";
    const Text anyone = dice_.global("Anyone");
    draft_.declarations.push_back(fill("extern entity $ {}", {anyone}));
    const Entity& other = draft_.entities[dice_.below(draft_.entities.size())];
    Texts origins{anyone + "(0xa1)", fill("$($)", {other.name, join(other.identities[0])})};
    for (const Typed& member : entity_.members) {
      if (member.type->is_word() && member.type->holds_account) origins.push_back(member.text);
    }
    dice_.shuffle(origins);
    const Text failure = dice_.chance(40) ? " : " + actions_.failure(outside_) : "";
    return " from " + join(origins, " | ") + failure;
  }

  Text guards(const Terms& scope) {
    const bool is_allowed =
        route_.role != Role::pure && (route_.role != Role::init || dice_.dares());
    if (!is_allowed || !dice_.chance(dice_.with(Feature::guards, 35))) return "";
    const Texts all = dice_.several(1, 2, [&] {
      const Terms plain = scope.at_depth(0);
      return fill("$ || $ != 2 : $", {scope.condition(), plain.anything(&Type::is_integer).text,
                                      actions_.failure(plain)});
    });
    return dice_.chance(70) ? " where " + join(all, " && ") : " where { " + join(all) + " }";
  }

  /// Gives the members that this phase transforms.
  Typeds transforms(Terms scope, const Text& tag, std::size_t phase_count) {
    if (route_.is_read_only()) return {};
    std::vector<std::size_t> order(entity_.members.size());
    std::iota(order.begin(), order.end(), 0);
    dice_.shuffle(order);
    order.resize(
        std::min(order.size(), dice_.between(phase_count > 1 ? 0 : 1, phase_count > 1 ? 2 : 3)));
    Typeds transformed;
    for (const std::size_t index : order) {
      const Typed member = entity_.members[index];
      const Terms terms = scope.at_depth(depth_ + (member.type->is_key() ? 0 : 1));
      const bool writes = dice_.chance(member.type->is_key() ? 45 : 85);
      results_[index].push_back(tag + (writes ? terms.changed(member) : terms.slot(member.type)));
      transformed.push_back(member);
      // Only a later transform reads the new value, so there is no cycle.
      scope = scope.with({{(dice_.chance(50) ? "^" : "") + member.text, member.type}});
    }
    return transformed;
  }

  Draft& draft_;
  Dice& dice_;
  const Route& route_;
  Entity& entity_;
  int depth_;
  Terms outside_;  ///< What the route sees, but for its parameters.
  Actions actions_;
  std::vector<Texts> results_;  ///< Of the transforms, by member.
};

Route plan_route(Draft& draft, std::size_t entity, Role role) {
  Dice& dice = draft.dice;
  Route route{.role = role,
              .name = dice.global("r"),
              .entity = entity,
              .may_read_sender = role != Role::init && role != Role::pure && dice.chance(80)};
  if (role == Role::receive || role == Role::fallback) {
    route.name = role == Role::receive ? "receive" : "fallback";
    return route;
  }
  if (role == Role::init && dice.chance(50)) route.name = "constructor";
  const bool is_wide = dice.chance(1);
  const auto fits = [&](const Type& type) {
    return is_wide ? type.is_key() : role == Role::internal || type.is_public();
  };
  const std::size_t least = role == Role::init || dice.chance(15) ? 0 : 1;
  for (const Text& name : dice.labels(is_wide ? dice.between(12, 18) : dice.between(least, 3)))
    route.parameters.push_back({name, draft.types.any(fits)});
  if (route.is_read_only() || (route.is_public() && dice.chance(45)))
    route.result = draft.types.any(&Type::is_public);
  return route;
}

std::vector<Role> plan_roles(Dice& dice, bool is_subject) {
  std::vector<Role> roles = dice.several(1, is_subject ? 2 : 1, [&] {
    return dice.chance(dice.has(Feature::transfers) ? 35 : 10) ? Role::accept : Role::plain;
  });
  const auto perhaps = [&](unsigned percent, Role role) {
    if (dice.chance(percent)) roles.push_back(role);
  };
  perhaps(dice.has(Feature::sends) ? 30 : 15, Role::view);
  perhaps(is_subject ? 10 : 0, Role::pure);
  perhaps(is_subject ? 20 : 0, Role::internal);
  perhaps(dice.with(Feature::transfers, 40), Role::receive);
  perhaps(dice.has(Feature::transfers) || dice.has(Feature::externs) ? 12 : 0, Role::fallback);
  perhaps(dice.has(Feature::deployments) ? 45 : 15, Role::init);
  return roles;
}

void plan_state(Draft& draft, Entity& entity, bool is_subject) {
  Dice& dice = draft.dice;
  const auto named = [&](std::string_view stem, const std::function<bool(const Type&)>& test) {
    return Typed{dice.global(stem), draft.types.any(test)};
  };
  if (dice.chance(dice.has(Feature::deployments) ? 80 : 10)) {
    const bool is_plain = dice.chance(85);
    const auto fits = [&](const Type& type) {
      return type.is_portable() && (type.is_key() || !is_plain);
    };
    entity.identity = dice.several(1, dice.chance(25) ? 2 : 1, [&] { return named("id", fits); });
  }
  for (std::size_t i = entity.identity.empty() ? 1 : 3; i > 0; --i) {
    entity.identities.push_back(map_each(entity.identity, [&](const Typed& member) {
      return member.type->is_key() ? draft.usual_key(member.type, i, {})
                                   : draft.literal(member.type, {}, 2);
    }));
  }
  if (dice.chance(dice.with(Feature::named_code, 50)))
    entity.constants.push_back(named("LIMIT", &Type::is_portable));
  entity.members =
      dice.several(is_subject ? 2 : 1, is_subject ? 3 : 2, [&] { return named("m", nullptr); });
  entity.transforms.resize(entity.members.size());
  for (const Typed& member : entity.identity)
    entity.declarations.push_back("identity " + formals({member}));
  for (const Typed& constant : entity.constants) {
    entity.declarations.push_back(
        fill("const $ = $", {formals({constant}), draft.literal(constant.type)}));
  }
  for (const Typed& member : entity.members) {
    const bool has_default = !member.type->holds_map && dice.chance(30);
    entity.defaults.push_back(has_default ? " = " + draft.literal(member.type) : "");
  }
}

}  // namespace

void add_entities(Draft& draft) {
  Dice& dice = draft.dice;
  const bool calls_out =
      dice.has(Feature::sends) || dice.has(Feature::deployments) || dice.has(Feature::transfers);
  const Texts names = dice.several(1, calls_out ? 2 : 1, [&] { return dice.global("E"); });
  draft.types.choose(names);
  for (const Text& name : names) draft.entities.push_back({.name = name});

  std::vector<Route> planned;
  for (std::size_t i = 0; i < names.size(); ++i) {
    plan_state(draft, draft.entities[i], i == 0);
    for (const Role role : plan_roles(dice, i == 0)) {
      planned.push_back(plan_route(draft, i, role));
      if (role == Role::init) draft.entities[i].init = planned.back();
    }
  }
  // Solidity changes the selector of the first of these names.
  if (dice.has(Feature::awkward_names))
    planned[0].name = dice.one_of({"switch", "open", "step", "transfer"});
  // A route calls only those before it, and those that exist to be called come first.
  dice.shuffle(planned);
  std::ranges::stable_partition(planned, [](const Route& route) {
    return route.role == Role::internal || route.is_read_only();
  });
  for (const Route& route : planned) {
    RouteWriter(draft, route).write();
    draft.routes.push_back(route);
  }
}

Text declarations_text(const Draft& draft) {
  Writer out;
  for (const Text& declaration : draft.types.declarations()) out.lines(declaration);
  for (const Text& declaration : draft.declarations) out.lines(declaration);
  for (const Entity& entity : draft.entities) {
    const auto body = out.block("entity {}", entity.name);
    for (const Text& declaration : entity.declarations) out.lines(declaration);
    {
      const auto routes = out.block("routes");
      for (const Text& route : entity.routes) out.lines(route);
    }
    for (std::size_t i = 0; i < entity.members.size(); ++i) {
      const auto member = out.block("{}{}", formals({entity.members[i]}), entity.defaults[i]);
      for (const Text& transform : entity.transforms[i]) out.lines(transform);
    }
  }
  return out.text();
}

}  // namespace cambrian::testing::generator
