#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/compilation.h"
#include "cli/output_folder.h"
#include "search/tester.h"

namespace cambrian::cli {

struct TestResult {
  ir::Test test;
  /// Cases to run before any search: the saved failures, or the one that `--replay` names.
  std::vector<ir::Inputs> first_cases;
  search::Finding finding;
  bool is_from_first_cases = false;

  [[nodiscard]] const ir::Verdict& verdict() const { return finding.verdict; }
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

  [[nodiscard]] ExitStatus status() const;
};

std::string_view to_string(ir::Status status);
std::string_view kind_of(const ir::Test& test);
/// The reason, after the file, line and text of the step at fault.
std::string full_reason(const Sources& sources, const ir::Verdict& verdict);

/// Diagnostics, notes and problems, for standard error.
std::string messages_text(const Report& report);
/// What follows the verdict of a test that did not pass, without colour unless `stream` wants it.
std::string details_text(const Report& report, const TestResult& result, std::FILE* stream);
std::string human_text(const Report& report);
std::string json_text(const Report& report);
std::string junit_text(const Report& report);

}  // namespace cambrian::cli
