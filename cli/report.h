#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/compilation.h"
#include "cli/mutation.h"
#include "cli/output_folder.h"
#include "cli/prove.h"
#include "cli/terminal.h"
#include "search/tester.h"

namespace cambrian::cli {

/// Everything that a command has to say, in any format.
struct Report {
  Options options;
  Compilation compilation;
  std::optional<std::string> problem;  ///< Why the job could not be done.
  std::vector<std::string> notes;  ///< Things that people should know, with no place in the source.

  std::string text;                     ///< All that `init` and `explain` print.
  std::optional<OutputChanges> output;  ///< Of `build`.

  std::optional<std::uint64_t> seed;
  std::optional<std::vector<TestResult>> results;  ///< Under `--list` they have no verdicts.
  std::optional<Mutation> mutation;
  std::optional<std::vector<Proof>> proofs;
  /// Of `report`, which proves the program as it is without probes. Null if Lean is not there.
  std::unique_ptr<Report> proving;
  bool is_page_written = false;

  [[nodiscard]] bool is_interrupted() const;
  [[nodiscard]] ExitStatus status() const;
};

std::string_view to_string(ir::Status status);
Tone tone_of(ir::Status status);
Tone tone_of(Standing standing);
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
/// Why a theorem is not proved.
std::string proof_details(const Report& report, const Proof& proof, std::FILE* stream);
std::string proofs_text(const Report& report, const std::vector<Proof>& proofs);
std::string mutation_totals(const Report& report, const Mutation& mutation);
std::string proof_totals(std::span<const Proof> proofs);
std::string human_text(const Report& report);
std::string json_text(const Report& report);
std::string junit_text(const Report& report);

}  // namespace cambrian::cli
