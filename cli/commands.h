#pragma once

#include "cli/report.h"

/// Each command fills in a report, and throws a JobError if the job cannot be done.
namespace cambrian::cli {

void run_check(const Options& options, Report& report);
void run_build(const Options& options, Report& report);
void run_test(const Options& options, Report& report);

}  // namespace cambrian::cli
