#pragma once

#include <span>

#include "cli/report.h"

/// Each fills in the findings of the given tests.
namespace cambrian::cli {

void run_natively(Report& report, std::span<TestResult* const> tests);

/// Runs forge or Lean in a scratch project under the output folder. If the tool is missing, crashes
/// or cannot compile the project, each verdict is an error.
void run_externally(Report& report, std::span<TestResult* const> tests);

/// Zero if shrinking is off.
inline std::uint64_t shrink_budget(const FuzzSettings& fuzz) {
  return fuzz.shrink ? fuzz.max_shrink_steps : 0;
}

}  // namespace cambrian::cli
