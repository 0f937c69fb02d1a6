#pragma once

#include <atomic>

#include "search/replayer.h"

namespace cambrian::search {

struct Shrunk {
  ir::Inputs inputs;
  std::uint64_t steps = 0;  ///< The candidates that were run.
};

/// Whether `a` comes before `b` in the order of shrinking.
bool is_simpler(const ir::Module& ir, const ir::Case& test, const ir::Inputs& a,
                const ir::Inputs& b);

/// The simplest inputs within reach that fail at the same step, for the same kind of reason. It
/// goes on until nothing helps, the budget of candidates is spent, or `stop` is set.
Shrunk shrink(Replayer& replayer, const ir::Inputs& failing, std::uint64_t budget,
              const std::atomic<bool>& stop);

}  // namespace cambrian::search
