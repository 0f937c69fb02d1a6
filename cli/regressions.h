#pragma once

#include <filesystem>

#include "cli/report.h"

namespace cambrian::cli {

/// `project.failures` beside `project.yaml`, or `Jar.failures` beside the first source, `Jar.cam`.
std::filesystem::path failures_file(const project::Project& project);

/// For each test of the module, its saved failures. One that no longer fits draws a warning.
std::vector<std::vector<ir::Example>> load_regressions(Compilation& compilation);

/// Saves the counterexamples that this run found, and adds a note that says so or why not.
void save_regressions(Report& report, const std::vector<TestResult>& results);

}  // namespace cambrian::cli
