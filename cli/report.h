#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/compilation.h"
#include "cli/output_folder.h"
#include "ir/verdict.h"

namespace cambrian::cli {

struct TestResult {
  const ir::Test* test = nullptr;
  ir::Verdict verdict;
};

/// Everything that a command has to say, in any format.
struct Report {
  Compilation compilation;
  std::optional<std::string> problem;  ///< Why the job could not be done.

  std::optional<OutputChanges> output;  ///< Of `build`.

  bool is_listing = false;  ///< The results have no verdicts.
  std::optional<std::uint64_t> seed;
  std::optional<std::vector<TestResult>> results;

  [[nodiscard]] ExitStatus status() const;
};

std::string_view to_string(ir::Status status);
std::string_view kind_of(const ir::Test& test);
/// The reason, after the file, line and text of the step at fault.
std::string full_reason(const Sources& sources, const ir::Verdict& verdict);
/// Each input's name, and its value as the language writes it.
std::vector<std::pair<std::string, std::string>> named_inputs(const ir::Module& ir,
                                                              const TestResult& result);

/// Diagnostics and problems go to standard error, and the rest to standard output.
void print_human(const Report& report);
std::string json_text(const Report& report);

}  // namespace cambrian::cli
