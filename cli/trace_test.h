#pragma once

#include <span>

#include "cli/report.h"

namespace cambrian::cli {

/// Writes the failing trace of each invariant as a `test`, into its `pasteable`. Each test is
/// compiled and run, and is dropped unless it fails at its last step.
void write_trace_tests(const Compilation& compilation, std::span<TestResult* const> results);

}  // namespace cambrian::cli
