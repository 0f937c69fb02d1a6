#pragma once

#include "lean/model.h"
#include "lean/term.h"

/// How calls reach routes. A route that calls out does so through `Calls`, a structure with one
/// handler for each kind of call. The constant `calls` holds those that a transaction starts with.
namespace cambrian::lean {

/// ` (calls : Calls)`, or nothing.
std::string calls_binder(Model& model, bool is_needed);

/// The `Entry` of a route, which checks the value. It may use a `calls` in scope.
Term entry(Model& model, ir::RouteId id, TermList arguments);

/// The `Entry` for a call or a query that a case makes to `destination`.
Term test_entry(Model& model, ir::RouteId id, ir::ExprId destination, const TermList& arguments);
/// The `Entry` for a deployment that a case makes.
Term test_deployment(Model& model, ir::EntityId id, const TermList& arguments);

}  // namespace cambrian::lean
