#pragma once

#include "check/program.h"

namespace cambrian::strength {

/// Adds properties without expectations, in each of which anyone calls one route with any arguments
/// at any time. One starts from an arbitrary state. If a test gives the entity peers, which its
/// routes may need, another starts from that test's set-up.
void add_any_calls(checked::Program& program);

/// The title of those that start from an arbitrary state. The others have that of their test.
inline constexpr std::string_view kFromAnyState;

}  // namespace cambrian::strength
