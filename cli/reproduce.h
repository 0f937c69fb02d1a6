#pragma once

#include "cli/report.h"

/// The ways to see a counterexample again.
namespace cambrian::cli {

/// The command that runs this one case.
std::string replay_command(const Report& report, const TestResult& result,
                           const ir::Inputs& inputs);

/// An instance that fails in the same way once it is pasted into the property. Empty if none can.
std::string pasteable_instance(const Compilation& compilation, const TestResult& result,
                               const ir::Inputs& inputs);

}  // namespace cambrian::cli
