#pragma once

#include "check/program.h"

namespace cambrian::lower {

/// Lays out a route's guards, transforms and actions as one block, phase by phase.
ir::Block lower_route(ir::Module& ir, checked::Route& route);
/// The same for `Storing::by_value`.
ir::Block lower_route_by_value(ir::Module& ir, checked::Route& route);

}  // namespace cambrian::lower
