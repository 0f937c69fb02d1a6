#pragma once

#include "search/difference.h"
#include "strength/mutants.h"

namespace cambrian::cli {

/// An input on which a mutant and the original do different things.
struct Witness {
  std::string scenario;  ///< The call from any state, or the test, that it is an input of.
  std::vector<std::string> start;  ///< Each is `name = value`.
  search::Difference difference;
};

struct MutantResult {
  strength::Mutant mutant;
  std::optional<std::string> killer;  ///< The title of the first test that noticed.
  bool is_reached = false;            ///< Whether any test runs its routine.
  std::optional<Witness> witness;     ///< Of a survivor.
};

struct Mutation {
  std::vector<MutantResult> mutants;
  double seconds = 0;  ///< Of planting and testing, without the search for witnesses.

  [[nodiscard]] std::size_t killed() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        mutants, [](const MutantResult& each) { return each.killer.has_value(); }));
  }
};

}  // namespace cambrian::cli
