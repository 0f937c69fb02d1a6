#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/compilation.h"
#include "cli/mutation.h"
#include "cli/output_folder.h"
#include "search/tester.h"

namespace cambrian::cli {

struct TestResult {
  ir::Test test;
  /// Cases to run before any search: the saved failures, or the one that `--replay` names.
  std::vector<ir::Example> first_cases;
  search::Finding finding;
  bool is_from_first_cases = false;
  std::string pasteable;  ///< The counterexample as source text, if a test can express it.
  std::vector<strength::InputProbe> input_probes;  ///< Only for `report`.

  [[nodiscard]] const ir::Verdict& verdict() const { return finding.verdict; }
  /// Whether it is the result of this test, in any lowering of the program.
  [[nodiscard]] bool is_of(const ir::Test& other) const {
    return test.span == other.span && test.title == other.title;
  }
};

/// Everything that a command has to say, in any format.
struct Report {
  Options options;
  Compilation compilation;
  std::optional<std::string> problem;  ///< Why the job could not be done.
  std::vector<std::string> notes;  ///< Things that people should know, with no place in the source.

  std::optional<OutputChanges> output;  ///< Of `build`.

  std::optional<std::uint64_t> seed;
  std::optional<std::vector<TestResult>> results;  ///< Under `--list` they have no verdicts.
  std::optional<Mutation> mutation;

  [[nodiscard]] ExitStatus status() const;
};

std::string_view to_string(ir::Status status);
std::string status_word(ir::Status status);
/// What stands in brackets after a verdict.
std::string counts_text(const Report& report, const TestResult& result);
std::string_view kind_of(const ir::Test& test);
/// The reason, after the file, line and text of the step at fault.
std::string full_reason(const Sources& sources, const ir::Verdict& verdict);

/// The actions of an invariant that ran and found nothing, of which no move completed.
std::vector<std::string> never_completed(const TestResult& result);
/// Whether that is so of every action that calls a route.
bool is_idle(const TestResult& result);
/// How the moves of each action ended, as a table. Empty if no trace was drawn.
std::string moves_table(const TestResult& result);

/// Diagnostics, notes and problems, for standard error.
std::string messages_text(const Report& report);
/// What follows the verdict of a test that did not pass, without colour unless `stream` wants it.
std::string details_text(const Report& report, const TestResult& result, std::FILE* stream);
/// Each is empty unless it was measured.
std::string coverage_text(const Report& report);
std::string mutation_text(const Report& report);
std::string witness_text(const MutantResult& survivor);
std::string human_text(const Report& report);
std::string json_text(const Report& report);
std::string junit_text(const Report& report);

}  // namespace cambrian::cli
