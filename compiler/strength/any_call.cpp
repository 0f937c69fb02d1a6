#include "strength/any_call.h"

namespace cambrian::strength {
namespace {

using checked::ContextKey;

bool constructs(const checked::Step& step) {
  const auto* const call = step.as<checked::Call>();
  return step.as<checked::Deploy>() != nullptr || (call != nullptr && !call->route);
}

checked::Property any_state(ir::Module& ir, ir::EntityId entity) {
  const Span span = ir[entity].span;
  return {.header = {{.title = std::string{kFromAnyState}, .span = span, .subject = entity}},
          .subject = ir.locals.add(
              {.name = "subject", .type = ir.types.address_of(entity), .is_instance = true}),
          .start = {.context = {{.key = ContextKey::balance, .name = "sys::balance", .span = span}},
                    .bare_star = span}};
}

/// The entity's first test with peers, up to the last step that deploys something.
std::optional<checked::Property> with_peers(const checked::Program& program, ir::EntityId entity) {
  for (const auto& claim : program.claims) {
    const auto* const property = std::get_if<checked::Property>(&claim);
    if (property == nullptr || property->header.subject != entity) continue;
    const auto is_peer = [&](const checked::Step& step) {
      const auto* const deploy = step.as<checked::Deploy>();
      return deploy != nullptr && deploy->instance != property->subject;
    };
    if (std::ranges::none_of(property->steps, is_peer)) continue;
    checked::Property start = *property;
    checked::Steps& steps = start.steps;
    const auto rest = std::ranges::find_if(steps.rbegin(), steps.rend(), constructs).base();
    const auto* const last = std::prev(rest)->as<checked::Call>();
    if (last != nullptr && last->on_revert == ir::Call::OnRevert::go_on) continue;
    // The header's starting values may read a later `let`.
    const auto is_needless = [](const checked::Step& step) {
      return !step.is_input_only || step.as<ir::Bind>() == nullptr;
    };
    steps.erase(std::remove_if(rest, steps.end(), is_needless), steps.end());
    return start;
  }
  return std::nullopt;
}

checked::Property followed_by(ir::Module& ir, checked::Property property, ir::RouteId route) {
  const ir::Route& called = ir[route];
  const auto input = [&](ir::Local declared) {
    property.parameters.push_back(ir.locals.add(std::move(declared)));
    return ir.read(property.parameters.back());
  };
  const auto set = [&](ContextKey key, ir::ExprId value) {
    property.steps.push_back({.node = checked::SetContext{key, value}, .span = called.span});
  };
  set(ContextKey::sender, input(checked::starred_local(ContextKey::sender)));
  if (called.mutability == ir::Mutability::payable) {
    set(ContextKey::value, ir.convert(input(checked::starred_local(ContextKey::value)), ir::kU256));
  }
  for (const auto& [key, name] : {std::pair{ContextKey::timestamp, "sys::timestamp"},
                                  {ContextKey::block_number, "sys::block_number"}}) {
    if (checked::find_setting(property.start.context, key) != nullptr) continue;
    property.start.context.push_back({.key = key, .name = name, .span = called.span});
  }
  checked::Call call{
      .entity = property.header.subject,
      .route = route,
      .destination = ir.read(property.subject),
      .arguments = map_each(called.parameters, [&](ir::LocalId id) { return input(ir[id]); }),
      .on_revert = ir::Call::OnRevert::go_on,
      .reverted = ir.locals.add({.name = "reverted", .type = ir::kBool})};
  property.steps.push_back({.node = std::move(call), .span = called.span});
  property.instances = {{.header = {property.header, true}}};
  return property;
}

}  // namespace

void add_any_calls(checked::Program& program) {
  ir::Module& ir = program.module;
  for (const ir::EntityId entity : ir.own_entities()) {
    for (const auto& start : {with_peers(program, entity), std::optional{any_state(ir, entity)}}) {
      if (!start) continue;
      for (const ir::RouteId route : ir[entity].routes) {
        program.claims.emplace_back(followed_by(ir, *start, route));
      }
    }
  }
}

}  // namespace cambrian::strength
