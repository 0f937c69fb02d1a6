#include "cli/history.h"
#include "cli/page.h"
#include "cli/report.h"
#include "cli/reproduce.h"
#include "cli/terminal.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::cli {
namespace {

using ir::Status;

std::string totals(const Report& report, const std::vector<TestResult>& results) {
  if (results.empty()) return "There are no tests to run.";
  std::vector<std::string> parts;
  for (const Status status :
       {Status::passed, Status::failed, Status::gave_up, Status::skipped, Status::error}) {
    const auto count = std::ranges::count(
        results, status, [](const TestResult& result) { return result.verdict().status; });
    if (count == 0 && status > Status::failed) continue;
    parts.push_back(fmt::format("{} {}", count,
                                status == Status::error ? "could not run" : status_word(status)));
  }
  const std::uint64_t seed = report.seed.value_or(0);
  const std::uint64_t of_traces = report.compilation.project.settings.invariant.seed;
  return fmt::format("{}; seed {}{}", join(parts), seed,
                     of_traces == seed ? "" : fmt::format(", and {} for invariants", of_traces));
}

void write_listing(Writer& out, const Report& report, const std::vector<TestResult>& results) {
  const Terminal terminal(stdout);
  for (const TestResult& result : results) {
    const ir::Test& test = result.test;
    out.line("{}  {}{}  {}", kind_of(test), printable(test.title),
             test.tag.empty() ? "" : fmt::format(" [{}]", printable(test.tag)),
             terminal.paint(Tone::faint, printable(report.compilation.sources.place(test.span))));
  }
}

void write_results(Writer& out, const Report& report, const std::vector<TestResult>& results) {
  const Terminal terminal(stdout);
  for (const TestResult& result : results) {
    const Status status = result.verdict().status;
    const std::string detail = counts_text(report, result);
    out.line("{} {}{}", terminal.paint(tone_of(status), fmt::format("{:7}", status_word(status))),
             printable(result.test.title),
             detail.empty() ? "" : terminal.paint(Tone::faint, fmt::format("  ({})", detail)));
    const std::string moves = moves_table(result);
    for (const std::string_view row : split(moves, "\n")) {
      if (!row.empty()) out.line("{:8}{}", "", terminal.paint(Tone::faint, std::string{row}));
    }
  }
  Set<std::string> errors_shown;
  for (const TestResult& result : results) {
    const ir::Verdict& verdict = result.verdict();
    if (verdict.status == Status::passed || verdict.status == Status::skipped) continue;
    // A tool that fails takes every test with it, for one reason.
    if (verdict.status == Status::error && !verdict.where &&
        !errors_shown.insert(verdict.reason).second)
      continue;
    out.gap();
    out.line("{} {}", terminal.paint(Tone::bad, status_word(verdict.status) + ":"),
             terminal.paint(Tone::strong, printable(result.test.title)));
    out.lines(details_text(report, result, stdout));
  }
  out.gap();
  out.lines(totals(report, results));
}

}  // namespace

std::string status_word(Status status) { return replace_all(to_string(status), "_", " "); }

std::string counts_text(const Report& report, const TestResult& result) {
  const ir::Verdict& verdict = result.verdict();
  if (verdict.status == Status::skipped) return verdict.reason;
  if (!result.test.is_fuzz || verdict.status == Status::error) return "";
  if (result.is_from_first_cases) return report.options.replay ? "replayed" : "a saved failure";
  const bool is_invariant = result.test.is_invariant();
  std::vector<std::string> parts{counted(verdict.cases, is_invariant ? "trace" : "case")};
  if (is_invariant) parts.push_back(counted(verdict.calls, "call"));
  if (is_idle(result)) parts.emplace_back("no call completed");
  if (!is_invariant && verdict.rejected > 0U)
    parts.push_back(fmt::format("{} rejected", verdict.rejected.value_or(0)));
  if (result.finding.covers_domain) parts.emplace_back("domain exhausted");
  if (result.finding.shrink_steps > 0)
    parts.push_back(counted(result.finding.shrink_steps, "shrink step"));
  return join(parts);
}

std::string details_text(const Report& report, const TestResult& result, std::FILE* stream) {
  const Compilation& compilation = report.compilation;
  const ir::Verdict& verdict = result.verdict();
  const Terminal terminal(stream);
  Writer out(2);
  const auto section = [&](std::string_view heading, const std::string& text) {
    if (text.empty()) return;
    out.lines(terminal.paint(Tone::strong, heading));
    const auto body = out.indented();
    out.lines(printable_lines(text));
  };
  if (verdict.where) out.lines(terminal.excerpt(compilation.sources, *verdict.where, Tone::bad));
  out.lines(verdict.reason);
  if (!verdict.counterexample) return out.text();
  const ir::Example& example = *verdict.counterexample;
  const ir::Test& test = result.test;
  const auto named =
      map_each(ir::named_inputs(compilation.ir, test.inputs, example.inputs),
               [](const auto& input) { return fmt::format("{} = {}", input.first, input.second); });
  section("inputs:", join(named, "\n"));
  section(test.is_invariant() ? "steps:" : "calls:",
          join(history_lines(compilation.ir, result), "\n"));
  section("logs:", join(log_lines(compilation.ir, result), "\n"));
  // The case of a theorem belongs to no instance, so nothing can replay it.
  if (!test.is_fuzz || report.proofs) return out.text();
  section("hint:", hint_for(result));
  section("run it again:", replay_command(report, result, example));
  section(test.is_invariant() ? "or paste this beside the invariant:"
                              : "or paste this into the property:",
          result.pasteable);
  return out.text();
}

std::string messages_text(const Report& report) {
  const Terminal terminal(stderr);
  const std::vector<Diagnostic> all = report.compilation.shown_diagnostics();
  std::string text;
  for (const Diagnostic& found : all)
    text += terminal.diagnostic(report.compilation.sources, found) + "\n";
  const auto errors =
      static_cast<std::size_t>(std::ranges::count(all, Severity::error, &Diagnostic::severity));
  if (errors > 0)
    text +=
        fmt::format("{}, {}\n", counted(errors, "error"), counted(all.size() - errors, "warning"));
  if (report.options.denies_warnings && errors == 0 && !all.empty()) {
    text += fmt::format("{}, which --deny-warnings refuses\n", counted(all.size(), "warning"));
  }
  for (const std::string& note : report.notes)
    text += fmt::format("{} {}\n", terminal.paint(Tone::strong, "note:"), printable_lines(note));
  if (report.problem)
    text += fmt::format("{} {}\n", terminal.paint(Tone::bad, "error:"),
                        printable_lines(*report.problem));
  return text;
}

std::string human_text(const Report& report) {
  if (!report.text.empty()) return report.text;
  Writer out(2);
  if (report.output) {
    const bool is_evm = report.compilation.target == project::Target::evm;
    out.line("{} project in {}: {} written, {} unchanged, {} removed. Run `{}` there.",
             is_evm ? "Foundry" : "Lake", printable(report.compilation.project.output_dir.string()),
             counted(report.output->written, "file"), report.output->unchanged,
             report.output->removed, is_evm ? "forge test" : "lake build");
  }
  if (report.proofs) return proofs_text(report, *report.proofs);
  if (report.mutation && !report.options.page_file) return mutation_text(report);
  if (report.results)
    (report.options.list ? write_listing : write_results)(out, report, *report.results);
  std::string text = out.text() + coverage_text(report);
  if (!report.is_page_written) return text;
  text += "\n";
  if (report.mutation) text += mutation_totals(report, *report.mutation) + "\n";
  if (!proofs_of(report).empty()) text += proof_totals(proofs_of(report)) + "\n";
  text += fmt::format("The report is in {}.\n", printable(report.options.page_file.value_or("")));
  return text;
}

}  // namespace cambrian::cli
