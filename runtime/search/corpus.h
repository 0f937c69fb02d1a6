#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "engine/bytecode.h"
#include "search/choice.h"

namespace cambrian::search {

using Example = std::shared_ptr<const Choice>;

/// What the search knows of one edge.
struct Lead {
  bool is_covered = false;
  /// Whether a run has shown that the inputs decide it by arithmetic.
  bool is_computed = false;
  /// A case that takes the edge or, until one does, the one that came closest. A trace ends there.
  Example example;
  double distance = std::numeric_limits<double>::infinity();
  std::size_t length = 0;    ///< Of that trace.
  std::uint64_t effort = 0;  ///< The work that has been spent on it.

  [[nodiscard]] bool is_beaten_by(double other_distance, std::size_t other_length) const {
    return std::pair(other_distance, other_length) < std::pair(distance, length);
  }
};

/// The cases that are worth building on.
struct Corpus {
  explicit Corpus(const engine::Program& program)
      : leads(program.edge_count() + (ordered_actions(program) * ordered_actions(program))) {}

  /// For how many actions it counts as an edge that one completes after another has.
  static std::size_t ordered_actions(const engine::Program& program) {
    constexpr std::size_t kMost = 24;
    return std::min(program.actions.size(), kMost);
  }

  /// Adds what a batch has learned, which began with `base`.
  void merge(const Corpus& learned, const Corpus& base);

  std::vector<Lead> leads;  ///< For the edges of the code, and then for those pairs of actions.
  Example accepted;         ///< A case that no assumption rejected.
  /// The work that guidance has done since it last covered an edge.
  std::uint64_t fruitless_work = 0;
};

}  // namespace cambrian::search
