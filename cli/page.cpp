#include "cli/page.h"

#include "cli/markup.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

constexpr std::string_view kStyle =
#include "page.css.inc"
    ;

void write_tile(Writer& out, std::string_view label, strength::Share share,
                std::string_view target) {
  if (share.all == 0) {
    out.line(R"(<a class="tile" href="#{}"><b>–</b>{}</a>)", target, label);
    return;
  }
  out.line(R"(<a class="tile {}" href="#{}"><b>{} <small>of {}</small></b>{})"
           R"(<span class="meter"><i style="width:{}%"></i></span></a>)",
           share.reached == share.all ? "good" : "caution", target, share.reached, share.all, label,
           100 * share.reached / share.all);
}

void write_summary(Writer& out, const Report& report) {
  const Compilation& c = report.compilation;
  strength::Share passed;
  for (const TestResult& result : *report.results) {
    passed.add(result.verdict().status == ir::Status::passed);
  }
  strength::Share lines;
  strength::Share branches;
  for (const auto& [id, file] : c.probes) {
    const strength::Coverage found = coverage_of(file, *c.tally);
    lines += found.lines;
    branches += found.branches;
  }
  strength::Share proved;
  for (const Proof& proof : proofs_of(report)) proved.add(proof.standing == Standing::proved);
  strength::Share killed;
  if (report.mutation) killed = {report.mutation->killed(), report.mutation->mutants.size()};
  out.lines(R"(<nav>)");
  write_tile(out, "tests passed", passed, "claims");
  write_tile(out, "theorems proved", proved, "claims");
  write_tile(out, "lines reached", lines, "source");
  write_tile(out, "branches taken", branches, "source");
  write_tile(out, "mutants killed", killed, "source");
  out.lines("</nav>");
}

void write_warnings(Writer& out, const Report& report) {
  const Compilation& c = report.compilation;
  const std::vector<Diagnostic> all = c.shown_diagnostics();
  if (all.empty() && report.notes.empty()) return;
  out.lines(R"(<h2>Warnings</h2><ul class="card">)");
  for (const std::string& note : report.notes) out.line("<li>{}</li>", escaped(note));
  for (const Diagnostic& found : all) {
    out.line("<li>{} {} {}</li>", badge(Tone::caution, found.code), escaped(found.message),
             place_link(c, found.span));
  }
  out.lines("</ul>");
}

}  // namespace

std::span<const Proof> proofs_of(const Report& report) {
  return report.proving && report.proving->proofs ? std::span{*report.proving->proofs}
                                                  : std::span<const Proof>{};
}

std::string badge(Tone tone, std::string_view word) {
  constexpr std::array kClasses{"strong", "faint", "good", "bad", "caution"};
  return fmt::format(R"(<span class="badge {}">{}</span>)", kClasses[index_of(tone)],
                     escaped(word));
}

std::string line_anchor(FileId file, std::uint32_t line) {
  return fmt::format("f{}-{}", index_of(file), line);
}

std::string place_link(const Compilation& c, Span span) {
  const std::string text = escaped(c.sources.place(span));
  if (!c.probes.contains(span.file)) return fmt::format(R"(<span class="place">{}</span>)", text);
  return fmt::format(R"(<a class="place" href="#{}">{}</a>)",
                     line_anchor(span.file, c.sources.line(span)), text);
}

std::string page_text(const Report& report) {
  const std::string name = escaped(report.compilation.project.settings.name);
  Writer out(0);
  out.lines(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)");
  out.line("<title>{}: Cambrian report</title>\n<style>\n{}</style>", name, kStyle);
  out.line(
      "<header><h1>{}</h1><p>Cambrian report, seed {}. A test that passed has held on the "
      "cases that it ran. A theorem that is proved holds for every input of the "
      "model.</p></header>",
      name, report.seed.value_or(0));
  write_summary(out, report);
  write_warnings(out, report);
  write_claims(out, report);
  write_sources(out, report);
  out.lines("</html>");
  return out.text();
}

}  // namespace cambrian::cli
