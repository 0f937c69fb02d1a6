#pragma once

#include "check/program.h"

namespace cambrian::lower {

/// Adds a test for each instance of the property, and its theorem.
void lower_property(ir::Module& ir, const checked::Property& property);

}  // namespace cambrian::lower
