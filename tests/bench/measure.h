#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cambrian::bench {

struct Cost {
  double seconds = 0;    ///< By the wall clock.
  double megabytes = 0;  ///< Peak resident memory.
};

/// Runs a command with its output discarded. Throws unless it succeeds.
Cost cost_of(const std::vector<std::string>& command, const std::filesystem::path& folder);

/// The median of each measure. They take turns, so that a busy moment falls on all alike.
std::vector<double> medians(int rounds, const std::vector<std::function<double()>>& measures);

}  // namespace cambrian::bench
