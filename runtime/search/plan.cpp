#include "search/plan.h"

namespace cambrian::search {

std::uint64_t Plan::batch_size() const {
  constexpr std::uint64_t kCases = 8192;
  constexpr std::uint64_t kMoves = 16384;
  constexpr std::uint64_t kFewestTraces = 8;
  return depth == 0 ? kCases : std::max(kMoves / depth, kFewestTraces);
}

bool Plan::is_long() const { return seconds || runs > 2 * batch_size(); }

Plan plan_for(const Settings& settings, const ir::Test& test) {
  const auto from = [&](const auto& own) {
    return Plan{.seed = test.seed.value_or(own.seed),
                .runs = test.runs.value_or(own.runs),
                .max_size = settings.fuzz.max_size,
                .max_local_rejects = own.max_local_rejects};
  };
  if (!test.is_invariant()) return from(settings.fuzz);
  Plan plan = from(settings.invariant);
  plan.depth = test.depth.value_or(settings.invariant.depth);
  return plan;
}

}  // namespace cambrian::search
