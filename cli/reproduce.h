#pragma once

#include "cli/report.h"

/// The ways to see a counterexample again.
namespace cambrian::cli {

/// The command that runs this one case.
std::string replay_command(const Report& report, const TestResult& result,
                           const ir::Example& example);

/// Some entries in braces, on one line if they are short.
std::string braced(const std::vector<std::string>& entries);

/// Gives each result with a counterexample its `pasteable`.
void write_pasteable(const Compilation& compilation, std::vector<TestResult>& results);

}  // namespace cambrian::cli
