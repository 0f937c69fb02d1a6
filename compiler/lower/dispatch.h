#pragma once

#include "ir/module.h"

namespace cambrian::lower {

/// Works out what the ABI makes of the program: which signals are one and the same, which routes
/// answer each send, which may run in a static call, and how deep calls can nest.
void link_calls(ir::Module& ir);

}  // namespace cambrian::lower
