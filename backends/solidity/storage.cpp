#include "solidity/storage.h"

#include "ir/public_names.h"
#include "solidity/abi.h"
#include "solidity/declarations.h"

namespace cambrian::solidity {

using Kind = ir::Selector::Kind;

Storage::Storage(Unit& unit, ir::EntityId entity, Build build, bool is_probe)
    : unit_(unit),
      ir_(unit.ir()),
      entity_(entity),
      is_probe_(is_probe),
      layout_(unit, unit.program().tracking(build)) {
  for (const ir::MemberId id : ir_[entity].members) {
    const std::string prefix = is_probe || ir_[id].getter ? "stored_" : "";
    variables_[id] = is_public(id) ? ir::public_name(ir_[id].name)
                                   : unit.name_for(fmt::format("member {}", index_of(id)),
                                                   prefix + ir_[id].name);
  }
}

bool Storage::is_public(ir::MemberId member) const {
  constexpr std::size_t kMostValues = 8;
  const std::optional<ir::RouteId> getter = ir_[member].getter;
  if (is_probe_ || !getter) return false;
  Region region = Region::of(ir_, member);
  for (; ir_.is_map(region.type); region = region.items(ir_)) {
    if (layout_.is_tracked(region)) return false;
  }
  // Past the end of an array, solc's getter reverts without a panic.
  const ir::Type& type = ir_[region.type];
  return type.kind != ir::TypeKind::vector && type.depth <= 2 &&
         region.path.size() + type.fields.size() <= kMostValues &&
         !external_route(ir_, *getter).is_wide(ir_);
}

std::string Storage::initialized() { return unit_.name_for("initialized", "_initialized"); }

void Storage::declare(Writer& out) {
  for (const ir::MemberId id : ir_[entity_].members) {
    const ir::Member& member = ir_[id];
    const bool is_immutable = member.is_identity && ir_[member.type].is_word();
    if (is_immutable && is_probe_) continue;
    const bool has_initial =
        !is_probe_ && member.initial && is_plain_constant(ir_, *member.initial);
    if (!is_probe_) write_comment(out, unit_, member);
    out.line("{} {}{} {}{};", layout_.type(Region::of(ir_, id)),
             is_public(id) ? "public" : "private", is_immutable ? " immutable" : "", variable(id),
             has_initial ? " = " + constant_text(unit_, *member.initial) : "");
  }
  if (!is_probe_ && external_initialize(ir_, entity_)) out.line("bool private {};", initialized());
}

Storage::Slot Storage::find(const Spot& spot,
                            const std::function<void(const Slot&, const Code&)>& on_key) const {
  Slot slot{.region = Region::of(ir_, spot.member), .code = {.text = variable(spot.member)}};
  auto next = spot.operands.begin();
  for (const ir::Selector& selector : spot.path) {
    const Code operand = selector.kind == Kind::field ? Code{} : *next++;
    if (selector.kind == Kind::key && on_key) on_key(slot, operand);
    slot = {.region = slot.region.below(ir_, selector),
            .code = layout_.part(slot.region, slot.code, selector, operand)};
  }
  return slot;
}

Code Storage::read(const Spot& spot, const Aspect& aspect) {
  const auto [region, slot] = find(spot);
  switch (aspect.kind) {
    case Aspect::Kind::size: return size_of(ir_, region.type, slot);
    case Aspect::Kind::has_key:
      return comparison(slot.dot("positions").at(aspect.operand), "!=", {.text = "0"});
    case Aspect::Kind::key_at: return slot.dot("keys").at(aspect.operand);
    case Aspect::Kind::has_variant:
      return comparison(slot.dot("tag"), "==", {.text = unit_.tag(region.type, aspect.variant)});
    case Aspect::Kind::value: break;
  }
  return layout_.load(region, slot);
}

bool Storage::tracks_path(const ir::Place& place) const {
  Region region = Region::of(ir_, place.member);
  for (const ir::Selector& selector : place.path) {
    if (layout_.is_tracked(region)) return true;
    region = region.below(ir_, selector);
  }
  return false;
}

bool Storage::has_bookkeeping(const ir::Place& place) const {
  return tracks_path(place) || !layout_.is_assignable(ir_.type_at(place));
}

void Storage::touch(Body& body, const Spot& spot) {
  find(spot, [&](const Slot& map, const Code& key) {
    if (layout_.is_tracked(map.region)) body.statement(layout_.add_key(map.region, map.code, key));
  });
}

void Storage::write(Body& body, const Spot& spot, const Code& value) {
  const auto [region, slot] = find(spot);
  if (!layout_.is_assignable(region.type)) body.statement(layout_.clear(region, slot));
  fill(body, spot, value);
}

void Storage::adjust(Body& body, const Spot& spot, std::string_view assignment,
                     const Code& amount) {
  body.assign(find(spot).code, amount, assignment);
  touch(body, spot);
}

void Storage::fill(Body& body, const Spot& spot, const Code& value) {
  const auto [region, slot] = find(spot);
  body.statement(layout_.fill(region, slot, value));
  touch(body, spot);
}

void Storage::clear(Body& body, const Spot& spot) {
  const auto [region, slot] = find(spot);
  body.statement(layout_.clear(region, slot));
  touch(body, spot);
}

void Storage::erase(Body& body, const Spot& map, const Code& key) {
  const Slot entry = find(map.below({}, key));
  body.statement(layout_.clear(entry.region, entry.code));
  const auto [region, slot] = find(map);
  if (layout_.is_tracked(region)) body.statement(layout_.remove_key(region, slot, key));
  touch(body, map);
}

void Storage::push(Body& body, const Spot& vector, const Code& item) {
  const auto [region, slot] = find(vector);
  body.statement(layout_.push(region, slot, item));
  touch(body, vector);
}

}  // namespace cambrian::solidity
