#pragma once

#include "cli/report.h"

/// The ways to see a counterexample again.
namespace cambrian::cli {

/// The command that runs this one case.
std::string replay_command(const Report& report, const TestResult& result,
                           const ir::Example& example);

/// An instance or, for an invariant, a test that fails in the same way once it is pasted into the
/// program. Empty if none can.
std::string pasteable_text(const Compilation& compilation, const TestResult& result);

}  // namespace cambrian::cli
