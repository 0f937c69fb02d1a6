#pragma once

#include "ir/module.h"

namespace cambrian::lower {

/// Whether the function takes or returns a map.
bool passes_maps(const ir::Module& ir, ir::FunctionId id);

/// Replaces each call of such a function by its body, so that its maps need not be copied.
ir::ExprId inline_map_functions(ir::Module& ir, ir::ExprId root);

}  // namespace cambrian::lower
