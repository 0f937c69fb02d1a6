#pragma once

#include "cli/report.h"

/// Each command fills in the report that holds its options, and throws a JobError if the job cannot
/// be done.
namespace cambrian::cli {

void run_check(Report& report);
void run_build(Report& report);
void run_prove(Report& report);
void run_test(Report& report, Purpose purpose = Purpose::test);
void run_mutate(Report& report);
void run_report(Report& report);
void run_init(Report& report);
void run_explain(Report& report);

/// Whether `--match` with this text selects it.
bool is_matched(const ir::Case& test, std::string_view text);

/// After `run_test` for Purpose::mutate. False, with nothing done, unless every test passed.
bool try_mutants(Report& report);

}  // namespace cambrian::cli
