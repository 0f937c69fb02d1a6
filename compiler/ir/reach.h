#pragma once

#include "ir/module.h"

namespace cambrian::ir {

/// The routes of an entity that a transfer may run.
std::vector<RouteId> transfer_targets(const Module& ir, EntityId entity, const Transfer& transfer);

/// All the code that a case can run.
struct Reach {
  Set<EntityId> entities;  ///< Those that it may deploy.
  Set<RouteId> routes;
  Set<FunctionId> functions;
  Exprs roots;  ///< Of its steps, the defaults of those entities, and those routes and functions.
};
Reach reach_of(const Module& ir, const Case& test);

}  // namespace cambrian::ir
