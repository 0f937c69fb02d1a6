#pragma once

#include "check/program.h"

namespace cambrian::lower {

/// The steps that compute a range, cut it to its parameter's type, reject the case if that leaves
/// it empty, and draw from it.
std::vector<ir::Step> draw_from_range(ir::Module& ir, const checked::Range& range);

/// Tells each draw of a map which keys the rest of the case is likely to look at.
void suggest_keys(ir::Module& ir, ir::Case& test);

}  // namespace cambrian::lower
