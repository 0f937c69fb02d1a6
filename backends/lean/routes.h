#pragma once

#include "lean/names.h"
#include "support/writer.h"

namespace cambrian::lean {

/// Writes a route as a function from its arguments, a state and a context to what it leaves.
void write_route(Writer& out, const ir::Module& ir, const Names& names, ir::EntityId entity,
                 ir::RouteId id);

}  // namespace cambrian::lean
