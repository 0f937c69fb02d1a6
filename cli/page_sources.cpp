#include "cli/markup.h"
#include "cli/page.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

using Survivors = std::multimap<std::pair<FileId, std::uint32_t>, const MutantResult*>;

std::string code(std::string_view text) { return escaped(replace_all(text, "\t", "    ")); }

void write_survivor(Writer& out, const Sources& sources, const MutantResult& survivor) {
  const strength::Diff diff = strength::diff_of(survivor.mutant, sources);
  out.line(
      R"(<tr class="survivor"><td><td><td><div>{} {}<pre><del>{}</del><ins>{}</ins>{}</pre></div>)",
      badge(Tone::bad, "survived"), escaped(survivor.mutant.change), code(trim(diff.before)),
      code(trim(diff.after)), escaped(witness_text(survivor)));
}

void write_file(Writer& out, const Compilation& c, FileId id, const Survivors& survivors) {
  const strength::FileProbes& probes = c.probes.at(id);
  const strength::Tally& tally = *c.tally;
  const strength::Coverage total = coverage_of(probes, tally);
  Set<std::uint32_t> one_sided;
  for (const auto& [line, when_false] : probes.forks) {
    if (tally[when_false] == 0 || tally[when_false + 1] == 0) one_sided.insert(line);
  }
  const SourceFile& file = c.sources[id];
  out.line(R"(<details class="card" open><summary><b>{}</b><span class="kind">{} of {} lines, )"
           R"({} of {} branches</span></summary><div class="scroll"><table class="source">)",
           escaped(file.name()), total.lines.reached, total.lines.all, total.branches.reached,
           total.branches.all);
  const std::uint32_t last = file.line_of(static_cast<std::uint32_t>(file.text().size() - 1));
  for (std::uint32_t line = 1; line <= last; ++line) {
    std::string_view tone;
    std::string runs;
    if (const auto ways = probes.lines.find(line); ways != probes.lines.end()) {
      const std::uint64_t count = strength::line_count(ways->second, tally);
      tone = one_sided.contains(line) ? "caution" : "good";
      if (count == 0) tone = "bad";
      runs = fmt::to_string(count);
    }
    out.line(R"(<tr id="{}" class="{}"><td>{}<td>{}<td>{})", line_anchor(id, line), tone, line,
             runs, code(file.line(line)));
    for (auto [at, end] = survivors.equal_range({id, line}); at != end; ++at) {
      write_survivor(out, c.sources, *at->second);
    }
  }
  out.lines("</table></div></details>");
}

}  // namespace

void write_sources(Writer& out, const Report& report) {
  const Compilation& c = report.compilation;
  Survivors survivors;
  if (report.mutation) {
    for (const MutantResult& result : report.mutation->mutants) {
      const Span span = result.mutant.span;
      if (!result.killer) survivors.emplace(std::pair{span.file, c.sources.line(span)}, &result);
    }
  }
  out.line(R"(<h2 id="source">Source</h2><p>Beside each line is how often it ran. {} {} {}</p>)",
           badge(Tone::good, "reached"), badge(Tone::caution, "a branch not taken"),
           badge(Tone::bad, "never reached"));
  for (const auto& [id, probes] : c.probes) write_file(out, c, id, survivors);
}

}  // namespace cambrian::cli
