#include "cli/report.h"
#include "cli/terminal.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::cli {

std::string proof_details(const Report& report, const Proof& proof, std::FILE* stream) {
  Writer out(2);
  const ir::Verdict& verdict = proof.search.verdict();
  if (proof.standing == Standing::vacuous) {
    out.line("its assumptions never hold, so it says nothing");
  } else if (verdict.counterexample || proof.standing == Standing::refuted) {
    out.lines(details_text(report, proof.search, stream));
  } else if (proof.standing == Standing::open) {
    out.line("the engine found no counterexample in {}",
             counted(verdict.cases, proof.search.test.is_invariant() ? "trace" : "case"));
  }
  if (!proof.reason.empty())
    out.lines(printable_lines(proof.reason) + (proof.goal.empty() ? "" : ":"));
  const auto goal = out.indented();
  if (!proof.goal.empty()) out.lines(printable_lines(proof.goal));
  return out.text();
}

std::string_view to_string(Standing standing) {
  return std::to_array<std::string_view>(
      {"proved", "refuted", "vacuous", "open", "error"})[index_of(standing)];
}

std::string proofs_text(const Report& report, const std::vector<Proof>& proofs) {
  if (proofs.empty()) return "There are no theorems.\n";
  const Terminal terminal(stdout);
  Writer out(2);
  for (const Proof& proof : proofs) {
    const bool is_by_hand = proof.standing == Standing::proved && !proof.hand_proof.empty();
    out.line(
        "{} {}{}",
        terminal.paint(tone_of(proof.standing), fmt::format("{:7}", to_string(proof.standing))),
        printable(proof.search.test.title),
        is_by_hand ? terminal.paint(Tone::faint, "  (by hand)") : "");
    for (const std::string& assumption : proof.assumes) {
      out.line("{:8}{}", "", terminal.paint(Tone::faint, "assuming " + printable(assumption)));
    }
  }
  for (const Proof& proof : proofs) {
    if (proof.standing == Standing::proved) continue;
    out.gap();
    out.line("{} {}",
             terminal.paint(tone_of(proof.standing), fmt::format("{}:", to_string(proof.standing))),
             terminal.paint(Tone::strong, printable(proof.search.test.title)));
    const auto body = out.indented();
    out.lines(proof_details(report, proof, stdout));
  }
  out.gap();
  out.lines(proof_totals(proofs));
  return out.text();
}

std::string proof_totals(std::span<const Proof> proofs) {
  std::vector<std::string> totals;
  for (const Standing standing :
       {Standing::proved, Standing::refuted, Standing::vacuous, Standing::open, Standing::error}) {
    const auto count = std::ranges::count(proofs, standing, &Proof::standing);
    if (count > 0 || standing == Standing::proved) {
      totals.push_back(fmt::format("{} {}", count, to_string(standing)));
    }
  }
  const auto remembered = std::ranges::count_if(proofs, &Proof::is_remembered);
  return fmt::format(
      "{}{}", join(totals),
      remembered == 0 ? "" : fmt::format("; {} unchanged since the last run", remembered));
}

}  // namespace cambrian::cli
