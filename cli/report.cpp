#include "cli/report.h"

#include <array>

namespace cambrian::cli {

ExitStatus Report::status() const {
  bool is_no = compilation.diagnostics.has_errors();
  bool is_interrupted = false;
  if (results && !options.list) {
    for (const TestResult& result : *results) {
      const ir::Status found = result.verdict().status;
      if (found == ir::Status::error) return ExitStatus::not_done;
      is_no = is_no || found == ir::Status::failed || found == ir::Status::gave_up;
      is_interrupted = is_interrupted || result.finding.is_interrupted;
    }
  }
  if (problem || (is_interrupted && !is_no)) return ExitStatus::not_done;
  return is_no ? ExitStatus::answer_is_no : ExitStatus::well;
}

std::string_view to_string(ir::Status status) {
  return std::to_array<std::string_view>(
      {"passed", "failed", "gave_up", "skipped", "error"})[index_of(status)];
}

std::string_view kind_of(const ir::Test& test) { return test.is_fuzz ? "fuzz" : "test"; }

std::string full_reason(const Sources& sources, const ir::Verdict& verdict) {
  return verdict.where
             ? fmt::format("{}: {}", ir::step_label(sources, *verdict.where), verdict.reason)
             : verdict.reason;
}

}  // namespace cambrian::cli
