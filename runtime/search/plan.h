#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "ir/cases.h"
#include "support/settings.h"

namespace cambrian::search {

/// Shared with whoever shows progress or interrupts.
struct Control {
  std::atomic<bool> interrupted = false;
  std::atomic<std::uint64_t> cases = 0;
};

/// How to search one fuzz instance or invariant.
struct Plan {
  std::uint64_t seed = 0;
  std::uint64_t runs = 0;
  std::optional<double> seconds;  ///< Replaces `runs`.
  std::uint32_t max_size = 0;
  std::uint32_t max_local_rejects = 0;
  unsigned jobs = 1;
  std::uint32_t depth = 0;  ///< The most moves in a trace. Zero for a property.
  bool is_guided = true;

  /// The cases that a thread takes at a time.
  [[nodiscard]] std::uint64_t batch_size() const;
  /// Whether more than one thread would have anything to do.
  [[nodiscard]] bool is_long() const;
};

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// What the project and the test's attributes ask for, on one thread.
Plan plan_for(const Settings& settings, const ir::Test& test);

}  // namespace cambrian::search
