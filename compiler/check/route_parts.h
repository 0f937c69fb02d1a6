#pragma once

#include "check/expressions.h"

/// The parts of a route that are checked in files of their own.
namespace cambrian::check {

/// A transform as written, with the member that holds it.
struct WrittenTransform {
  ir::MemberId member;
  const ast::Transform* syntax;
};

// transforms.cpp

/// The transforms of an entity, by the route that they name.
Map<ir::RouteId, std::vector<WrittenTransform>> gather_transforms(Context& c, ir::EntityId entity);
/// Adds each transform to its phase, in order of evaluation.
void check_transforms(Context& c, const std::vector<WrittenTransform>& written,
                      checked::Route& route);

// actions.cpp

/// Leaves the bindings of `acts` in scope.
ir::Block check_actions(Context& c, ExprChecker& checker, ir::RouteId route, const ast::Acts& acts);

// guards.cpp

void check_from(Context& c, ExprChecker& checker, ir::RouteId route, ir::Block& guards);
void check_where(ExprChecker& checker, const std::vector<ast::Guard>& written, ir::Block& guards);

}  // namespace cambrian::check
