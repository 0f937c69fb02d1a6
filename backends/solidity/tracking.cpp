#include "solidity/tracking.h"

#include "ir/reach.h"
#include "ir/walk.h"

namespace cambrian::solidity {
namespace {

Region region_of(const ir::Module& ir, const ir::Place& place) {
  return Region::of(ir, place.member, place.path);
}

/// Whether a member may hold something by the time that a test pins it.
bool is_filled_at_start(const ir::Module& ir, const ir::Case& test, ir::MemberId member) {
  bool is_filled = ir[member].initial.has_value();
  for (const ir::EntityId entity : ir::reach_of(ir, test).entities) {
    if (!ir[entity].init) continue;
    ir::walk(ir[*ir[entity].init].body, [&](const ir::Stmt& stmt) {
      const ir::Place* const place = ir::place_changed(stmt);
      is_filled = is_filled || (place != nullptr && place->member == member) || stmt.calls_out() ||
                  stmt.as<ir::Invoke>() != nullptr;
    });
  }
  return is_filled;
}

}  // namespace

Region Region::of(const ir::Module& ir, ir::MemberId member,
                  const std::vector<ir::Selector>& selectors) {
  Region region{.type = ir[member].type, .path = {index_of(member)}};
  for (const ir::Selector& selector : selectors) region = region.below(ir, selector);
  return region;
}

Region Region::below(const ir::Module& ir, const ir::Selector& selector) const {
  Region inner{.type = ir.type_below(type, selector), .path = path};
  inner.path.push_back(selector.kind == ir::Selector::Kind::field ? selector.field : 0);
  return inner;
}

void Tracking::add_all(const ir::Module& ir, const Region& region) {
  const ir::Type& type = ir[region.type];
  if (!type.holds_map) return;
  if (ir.is_map(region.type)) maps_.insert(region.path);
  if (type.is_collection()) add_all(ir, region.items(ir));
  for (std::size_t i = 0; i < type.fields.size(); ++i) add_all(ir, region.field(ir, i));
}

bool Tracking::has_all(const ir::Module& ir, const Region& region) const {
  Tracking all;
  all.add_all(ir, region);
  return short_of(ir, all).empty();
}

Set<ir::EntityId> Tracking::short_of(const ir::Module& ir, const Tracking& other) const {
  Set<ir::EntityId> entities;
  for (const std::vector<std::size_t>& path : other.maps_) {
    if (!maps_.contains(path)) entities.insert(*ir[static_cast<ir::MemberId>(path[0])].owner);
  }
  return entities;
}

void Tracking::scan_path(const ir::Module& ir, const ir::Place& place, bool loops_in_place) {
  for (const ir::Selector& selector : place.path) {
    if (selector.kind != ir::Selector::Kind::field) scan(ir, selector.operand, loops_in_place);
  }
}

void Tracking::scan_source(const ir::Module& ir, ir::ExprId source, ir::LocalId item,
                           const ir::Exprs& readers) {
  const std::optional<ir::Place> place = ir::place_of(ir, source);
  if (!place) {
    scan(ir, source, true);
    return;
  }
  scan_path(ir, *place, true);
  const Region region = region_of(ir, *place);
  if (ir.is_map(region.type)) maps_.insert(region.path);
  const auto reads_item = [&](ir::ExprId id) { return ir::free_locals(ir, id).contains(item); };
  if (ir[ir[item].type].holds_map && std::ranges::any_of(readers, reads_item))
    add_all(ir, region.items(ir));
}

void Tracking::scan(const ir::Module& ir, ir::ExprId id, bool loops_in_place) {
  const ir::Expr& expr = ir[id];
  if (!expr.facts.has(ir::Facts::reads_state)) return;
  if (const std::optional<ir::Place> place = ir::place_of(ir, id)) {
    add_all(ir, region_of(ir, *place));
    scan_path(ir, *place, loops_in_place);
    return;
  }
  std::span<const ir::ExprId> rest = expr.operands;
  const auto* const fold = expr.as<ir::Fold>();
  const bool observes =
      expr.is(ir::Op::map_has) || expr.is(ir::Op::size) || expr.as<ir::HasVariant>() != nullptr;
  if (fold != nullptr && loops_in_place) {
    scan_source(ir, rest[0], fold->round.item, {rest[3]});
    rest = rest.subspan(1);
  } else if (const auto place = observes ? ir::place_of(ir, rest[0]) : std::nullopt) {
    if (ir.is_map(ir.type_of(rest[0]))) maps_.insert(region_of(ir, *place).path);
    scan_path(ir, *place, loops_in_place);
    rest = rest.subspan(1);
  }
  for (const ir::ExprId operand : rest) scan(ir, operand, loops_in_place);
}

void Tracking::scan(const ir::Module& ir, const ir::Stmt& stmt) {
  if (const auto* const loop = stmt.as<ir::Loop>()) {
    scan_source(ir, loop->source, loop->round.item, ir::roots_of(loop->body));
    return;
  }
  for (const ir::ExprId operand : ir::operands_of(stmt)) scan(ir, operand, true);
  if (const auto* const write = stmt.as<ir::Write>(); write != nullptr && write->value)
    add_all(ir, region_of(ir, write->place));
  if (const auto* const erase = stmt.as<ir::Erase>())
    add_all(ir, region_of(ir, erase->place).items(ir));
}

Tracking Tracking::needed_by_routes(const ir::Module& ir) {
  Tracking tracking;
  ir::Exprs roots;
  for (const ir::EntityId entity : ir.own_entities()) {
    for (const ir::RouteId route : ir[entity].written_routes) {
      append(roots, ir::roots_of(ir[route].body));
      ir::walk(ir[route].body, [&](const ir::Stmt& stmt) { tracking.scan(ir, stmt); });
    }
  }
  for (const ir::FunctionId id : ir::functions_reached(ir, roots))
    tracking.scan(ir, ir[id].body, true);
  return tracking;
}

Tracking Tracking::needed_by(const ir::Module& ir, const ir::Case& test) {
  Tracking tracking;
  for (const ir::ExprId root : ir::roots_of(test)) tracking.scan(ir, root, false);
  for (const ir::Step& step : test.steps) {
    const auto* const pin = step.as<ir::Pin>();
    if (pin != nullptr && ir[ir[pin->member].type].holds_map &&
        is_filled_at_start(ir, test, pin->member)) {
      tracking.add_all(ir, Region::of(ir, pin->member));
    }
  }
  return tracking;
}

Tracking Tracking::everything(const ir::Module& ir) {
  Tracking tracking;
  for (const ir::MemberId member : ir.members.ids()) tracking.add_all(ir, Region::of(ir, member));
  return tracking;
}

}  // namespace cambrian::solidity
