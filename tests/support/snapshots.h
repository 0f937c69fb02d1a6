#pragma once

#include "testing/draft.h"

namespace cambrian::testing::generator {

/// An expression that tells as much of a value as it can, at a type that a route may return. If it
/// `is_shown`, it leaves out the numbers of addresses that may be those of instances.
Typed snapshot(Draft& draft, const Typed& value, bool is_shown);
/// The same of several values, at least one.
Typed snapshot(Draft& draft, const Typeds& values, bool is_shown);

}  // namespace cambrian::testing::generator
