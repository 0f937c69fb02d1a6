#include "check/program.h"

#include "ir/walk.h"

namespace cambrian::checked {
namespace {

template <class Key>
void override_with(std::vector<Setting<Key>>& settings, const std::vector<Setting<Key>>& newer) {
  for (const Setting<Key>& setting : newer) {
    const auto same = std::ranges::find(settings, setting.key, &Setting<Key>::key);
    if (same == settings.end()) {
      settings.push_back(setting);
    } else {
      *same = setting;
    }
  }
}

}  // namespace

ir::Exprs roots_of(const Route& route) {
  ir::Exprs roots;
  for (const Phase& phase : route.phases) {
    append(roots, ir::roots_of(phase.guards));
    for (const Transform& transform : phase.transforms) roots.push_back(transform.value);
    append(roots, ir::roots_of(phase.actions));
  }
  return roots;
}

bool constructs_subject(const Property& property) {
  return std::ranges::any_of(property.steps, [&](const Step& step) {
    const auto* const call = step.as<Call>();
    const auto* const deploy = step.as<Deploy>();
    return (call != nullptr && !call->route) ||
           (deploy != nullptr && deploy->instance == property.subject);
  });
}

bool has_inputs(const ir::Module& ir, const Property& property, const Start& instance) {
  const Start start = merge(ir, property.header.subject, property.start, instance);
  const auto is_star = [](const auto& setting) { return !setting.value; };
  return !property.parameters.empty() || std::ranges::any_of(start.pins, is_star) ||
         std::ranges::any_of(start.context, is_star);
}

ir::Local starred_local(ContextKey key) {
  switch (key) {
    case ContextKey::sender: return {.name = "sender", .type = ir::kAddress};
    case ContextKey::value: return {.name = "value", .type = ir::kU128};
    case ContextKey::timestamp: return {.name = "timestamp", .type = ir::kU64};
    case ContextKey::block_number: return {.name = "blockNumber", .type = ir::kU64};
    case ContextKey::chain_id: return {.name = "chainId", .type = ir::kU64};
    case ContextKey::balance: break;
  }
  return {.name = "balance", .type = ir::kU128};
}

Start merge(const ir::Module& ir, ir::EntityId subject, const Start& property,
            const Start& instance) {
  Start merged{.pins = property.pins, .context = property.context};
  override_with(merged.pins, instance.pins);
  override_with(merged.context, instance.context);
  const std::optional<Span> star = instance.bare_star ? instance.bare_star : property.bare_star;
  if (!star) return merged;
  for (const ir::MemberId member : ir[subject].members) {
    if (find_setting(merged.pins, member) != nullptr) continue;
    merged.pins.push_back({.key = member, .name = ir[member].name, .span = *star});
  }
  return merged;
}

}  // namespace cambrian::checked
