#pragma once

#include "ir/module.h"

namespace cambrian::strength {

/// Whether the condition's types and form leave it no way to be false. It may still panic.
bool cannot_be_false(const ir::Module& ir, ir::ExprId condition);

}  // namespace cambrian::strength
