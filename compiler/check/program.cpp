#include "check/program.h"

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
