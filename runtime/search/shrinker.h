#pragma once

#include <atomic>

#include "search/replayer.h"

namespace cambrian::search {

struct Shrunk {
  Choice choices;
  std::uint64_t steps = 0;  ///< The candidates that were run.
};

/// The simplest case within reach that fails at the same step, for the same kind of reason. It
/// goes on until nothing helps, the budget of candidates is spent, or `stop` is set.
Shrunk shrink(Replayer& replayer, const Choice& failing, std::uint64_t budget,
              const std::atomic<bool>& stop);

}  // namespace cambrian::search
