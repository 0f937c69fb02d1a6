#pragma once

#include "testing/workspace.h"

namespace cambrian::testing {

/// Builds the project of tests/surface into build/, with OpenZeppelin's contracts and our use of
/// them, but with no test yet.
void build_surface(const Workspace& workspace);

}  // namespace cambrian::testing
