#include "cli/report.h"

#include <array>

#include "support/text.h"

namespace cambrian::cli {

bool Report::is_interrupted() const {
  return results && std::ranges::any_of(*results, [](const TestResult& result) {
           return result.finding.is_interrupted;
         });
}

ExitStatus Report::status() const {
  bool is_no = compilation.diagnostics.has_errors();
  is_no = is_no || (options.denies_warnings && !compilation.shown_diagnostics().empty());
  if (results && !options.list) {
    for (const TestResult& result : *results) {
      const ir::Status found = result.verdict().status;
      if (found == ir::Status::error) return ExitStatus::not_done;
      is_no = is_no || found == ir::Status::failed || found == ir::Status::gave_up;
    }
  }
  is_no = is_no || (mutation && mutation->killed() < mutation->mutants.size());
  for (const Proof& proof : proofs ? std::span{*proofs} : std::span<const Proof>{}) {
    if (proof.standing == Standing::error) return ExitStatus::not_done;
    is_no = is_no || (proof.standing == Standing::open ? options.is_strict
                                                       : proof.standing != Standing::proved);
  }
  if (problem || (is_interrupted() && !is_no)) return ExitStatus::not_done;
  return std::max(is_no ? ExitStatus::answer_is_no : ExitStatus::well,
                  proving ? proving->status() : ExitStatus::well);
}

std::string_view to_string(ir::Status status) {
  return std::to_array<std::string_view>(
      {"passed", "failed", "gave_up", "skipped", "error"})[index_of(status)];
}

Tone tone_of(ir::Status status) {
  if (status == ir::Status::passed) return Tone::good;
  return status == ir::Status::skipped ? Tone::faint : Tone::bad;
}

Tone tone_of(Standing standing) {
  if (standing == Standing::proved) return Tone::good;
  return standing == Standing::open ? Tone::caution : Tone::bad;
}

std::string_view kind_of(const ir::Test& test) {
  if (test.is_invariant()) return "invariant";
  return test.is_fuzz ? "fuzz" : "test";
}

std::vector<std::string> never_completed(const TestResult& result) {
  const ir::Verdict& verdict = result.verdict();
  std::vector<std::string> names;
  if (verdict.status != ir::Status::passed && verdict.status != ir::Status::gave_up) return names;
  for (std::size_t i = 0; i < verdict.moves.size() && !result.is_from_first_cases; ++i) {
    if (verdict.moves[i].completed == 0) names.push_back(result.test.actions[i].name);
  }
  return names;
}

bool is_idle(const TestResult& result) {
  const std::vector<std::string> idle = never_completed(result);
  const auto is_call = [](const ir::Step& step) { return step.as<ir::Call>() != nullptr; };
  return !idle.empty() && std::ranges::all_of(result.test.actions, [&](const ir::Action& action) {
    return contains(idle, action.name) || std::ranges::none_of(action.steps, is_call);
  });
}

std::string moves_table(const TestResult& result) {
  const std::vector<ir::MoveCounts>& moves = result.verdict().moves;
  if (moves.empty() || result.is_from_first_cases) return "";
  std::size_t width = std::string_view{"action"}.size();
  for (const ir::Action& action : result.test.actions) width = std::max(width, action.name.size());
  const auto row = [&](std::string_view name, const auto&... counts) {
    return fmt::format("{:{}} {:>10} {:>10} {:>10} {:>10}\n", name, width, counts...);
  };
  std::string text = row("action", "completed", "reverted", "skipped", "rejected");
  for (std::size_t i = 0; i < moves.size(); ++i) {
    text += row(result.test.actions[i].name, moves[i].completed, moves[i].reverted,
                moves[i].skipped, moves[i].rejected);
  }
  const std::vector<std::string> idle = never_completed(result);
  return idle.empty() ? text : fmt::format("{}never completed: {}\n", text, join(idle));
}

std::string full_reason(const Sources& sources, const ir::Verdict& verdict) {
  return verdict.where
             ? fmt::format("{}: {}", ir::step_label(sources, *verdict.where), verdict.reason)
             : verdict.reason;
}

}  // namespace cambrian::cli
