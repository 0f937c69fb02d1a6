#include "cli/report.h"

#include <array>

namespace cambrian::cli {

ExitStatus Report::status() const {
  const auto any_is = [&](ir::Status status) {
    return results && !is_listing && std::ranges::any_of(*results, [&](const TestResult& result) {
             return result.verdict.status == status;
           });
  };
  if (problem || any_is(ir::Status::error)) return ExitStatus::not_done;
  const bool is_no = compilation.diagnostics.has_errors() || any_is(ir::Status::failed) ||
                     any_is(ir::Status::gave_up);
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

std::vector<std::pair<std::string, std::string>> named_inputs(const ir::Module& ir,
                                                              const TestResult& result) {
  std::vector<std::pair<std::string, std::string>> named;
  const std::optional<ir::Inputs>& values = result.verdict.counterexample;
  for (std::size_t i = 0; values && i < values->size(); ++i) {
    const ir::Input& input = result.test->inputs[i];
    named.emplace_back(input.name, ir::format_value(ir, ir[input.local].type, (*values)[i]));
  }
  return named;
}

}  // namespace cambrian::cli
