#include "solidity/tracking.h"

#include "ir/walk.h"

namespace cambrian::solidity {
namespace {

/// Whether construction may leave entries in a map.
bool is_filled_at_start(const ir::Module& ir, ir::EntityId entity, ir::MemberId member) {
  bool is_filled = ir[member].initial.has_value();
  if (const std::optional<ir::RouteId> init = ir[entity].init) {
    ir::walk(ir[*init].body, [&](const ir::Stmt& stmt) {
      const auto* const write = stmt.as<ir::Write>();
      const auto* const erase = stmt.as<ir::Erase>();
      is_filled = is_filled || (write != nullptr && write->place.member == member) ||
                  (erase != nullptr && erase->place.member == member);
    });
  }
  return is_filled;
}

}  // namespace

void Tracking::add_from(const ir::Module& ir, ir::MemberId member, std::size_t level) {
  for (; level < ir.map_levels(ir[member].type); ++level) levels_.insert({member, level});
}

void Tracking::scan(const ir::Module& ir, ir::ExprId id) {
  const ir::Expr& expr = ir[id];
  const bool observes = expr.is(ir::Op::map_has) || expr.is(ir::Op::map_size);
  const std::optional<ir::Place> place = ir::place_of(ir, observes ? expr.operands[0] : id);
  if (!place) {
    for (const ir::ExprId operand : expr.operands) scan(ir, operand);
    return;
  }
  if (observes) {
    levels_.insert({place->member, place->keys.size()});
  } else {
    add_from(ir, place->member, place->keys.size());
  }
  for (const ir::ExprId key : place->keys) scan(ir, key);
  if (expr.is(ir::Op::map_has)) scan(ir, expr.operands[1]);
}

Tracking Tracking::needed_by(const ir::Module& ir, ir::EntityId entity) {
  Tracking tracking;
  ir::Exprs roots;
  for (const ir::RouteId route : ir[entity].routes_and_init()) {
    append(roots, ir::roots_of(ir[route].body));
    ir::walk(ir[route].body, [&](const ir::Stmt& stmt) {
      if (const auto* const write = stmt.as<ir::Write>(); write != nullptr && write->value) {
        tracking.add_from(ir, write->place.member, write->place.keys.size());
      } else if (const auto* const erase = stmt.as<ir::Erase>()) {
        tracking.add_from(ir, erase->place.member, erase->place.keys.size() + 1);
      }
    });
  }
  for (const ir::ExprId root : ir::with_function_bodies(ir, std::move(roots)))
    tracking.scan(ir, root);
  return tracking;
}

Tracking Tracking::needed_by(const ir::Module& ir, const ir::Case& test) {
  Tracking observed;
  for (const ir::ExprId root : ir::roots_of(test)) observed.scan(ir, root);
  // A test looks at keys by reading the whole member.
  Tracking tracking;
  for (const auto& [member, level] : observed.levels_) tracking.add_from(ir, member, 0);
  for (const ir::Step& step : test.steps) {
    const auto* const pin = step.as<ir::Pin>();
    if (pin != nullptr && is_filled_at_start(ir, test.subject, pin->member))
      tracking.add_from(ir, pin->member, 0);
  }
  return tracking;
}

Tracking Tracking::everything(const ir::Module& ir, ir::EntityId entity) {
  Tracking tracking;
  for (const ir::MemberId member : ir[entity].members) tracking.add_from(ir, member, 0);
  return tracking;
}

bool Tracking::covers(const Tracking& other) const {
  return std::ranges::all_of(other.levels_,
                             [&](const auto& level) { return levels_.contains(level); });
}

}  // namespace cambrian::solidity
