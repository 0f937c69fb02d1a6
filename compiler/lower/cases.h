#pragma once

#include "lower/lower.h"

namespace cambrian::lower {

/// Adds a test for each instance of the property, and its theorem.
void lower_claim(ir::Module& ir, const checked::Property& property, Storing storing);
/// Adds the invariant's test and its theorem.
void lower_claim(ir::Module& ir, const checked::Invariant& invariant, Storing storing);

}  // namespace cambrian::lower
