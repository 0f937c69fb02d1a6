#include "cli/report.h"
#include "cli/terminal.h"
#include "support/text.h"
#include "support/writer.h"

// Coverage and mutants, for people.
namespace cambrian::cli {
namespace {

std::string share_text(strength::Share share) {
  if (share.all == 0) return "-";
  return fmt::format("{}/{} {:>3}%", share.reached, share.all, 100 * share.reached / share.all);
}

void write_diff(Writer& out, const Terminal& terminal, const strength::Diff& diff) {
  const auto side = [&](char sign, Tone tone, const std::string& text) {
    for (const std::string_view line : split(text, "\n")) {
      if (trim(line).empty()) continue;
      out.lines(terminal.paint(tone, fmt::format("{} {}", sign, printable(trim(line)))));
    }
  };
  side('-', Tone::bad, diff.before);
  side('+', Tone::good, diff.after);
}

}  // namespace

std::string coverage_text(const Report& report) {
  const Compilation& c = report.compilation;
  if (!c.tally || !report.results || report.options.list) return "";
  const auto row = [](std::string_view routines, std::string_view lines, std::string_view branches,
                      std::string_view file) {
    return fmt::format("{:>14} {:>14} {:>14}  {}\n", routines, lines, branches, file);
  };
  std::string text = "\n" + row("routines", "lines", "branches", "reached in");
  for (const auto& [file, probes] : c.probes) {
    const strength::Coverage found = coverage_of(probes, *c.tally);
    text += row(share_text(found.routines), share_text(found.lines), share_text(found.branches),
                printable(c.sources[file].path()));
  }
  return text;
}

std::string witness_text(const MutantResult& survivor) {
  Writer out(2);
  if (!survivor.is_reached) out.lines("no test runs this code");
  if (!survivor.witness) {
    out.lines("no input was found on which it differs, so it may be equivalent");
    return out.text();
  }
  const Witness& witness = *survivor.witness;
  out.line("it differs {}:", printable(witness.scenario));
  const auto body = out.indented();
  for (const std::string& entry : witness.start) out.lines(printable(entry));
  for (const std::string& call : witness.difference.calls) out.lines(printable(call));
  out.line("original: {}", printable(witness.difference.first));
  out.line("mutant:   {}", printable(witness.difference.second));
  return out.text();
}

std::string mutation_text(const Report& report) {
  if (!report.mutation) return "";
  const Sources& sources = report.compilation.sources;
  const Terminal terminal(stdout);
  Writer out(2);
  for (const MutantResult& result : report.mutation->mutants) {
    if (result.killer) continue;
    const Span span = result.mutant.span;
    out.line("{} {}:{}: {}", terminal.paint(Tone::bad, "survived"),
             printable(sources[span.file].path()), sources.line(span),
             terminal.paint(Tone::strong, printable(result.mutant.change)));
    {
      const auto body = out.indented();
      write_diff(out, terminal, strength::diff_of(result.mutant, sources));
      out.lines(witness_text(result));
    }
    out.gap();
  }
  out.lines(mutation_totals(report, *report.mutation));
  return out.text();
}

std::string mutation_totals(const Report& report, const Mutation& mutation) {
  const std::size_t all = mutation.mutants.size();
  if (all == 0) return "There is nothing to mutate.";
  return fmt::format("{} of {} killed ({}%); seed {}", mutation.killed(), counted(all, "mutant"),
                     100 * mutation.killed() / all, report.seed.value_or(0));
}

}  // namespace cambrian::cli
