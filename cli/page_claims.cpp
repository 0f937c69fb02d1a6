#include "cli/markup.h"
#include "cli/page.h"
#include "lean/attempts.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

using ir::Status;

class ClaimWriter {
 public:
  ClaimWriter(Writer& out, const Report& report)
      : out_(out), report_(report), c_(report.compilation), next_(report.results->begin()) {}

  void write(const checked::Property& property) {
    std::vector<const TestResult*> results;
    for (const checked::Instance& instance : property.instances) take(instance.header, results);
    write(property.header, property.header.is_property ? "property" : "test", results);
  }

  void write(const checked::Invariant& invariant) {
    std::vector<const TestResult*> results;
    take(invariant.header, results);
    write(invariant.header, "invariant", results);
  }

 private:
  /// The results are in the order of the claims, less those that `--match` left out.
  void take(const ir::Test& test, std::vector<const TestResult*>& results) {
    if (next_ != report_.results->end() && next_->is_of(test)) results.push_back(&*next_++);
  }

  void write(const ir::Case& claim, std::string_view kind,
             const std::vector<const TestResult*>& results) {
    if (results.empty()) return;
    const auto is_amiss = [](const TestResult* result) {
      return result->verdict().status != Status::passed;
    };
    const auto amiss = std::ranges::find_if(results, is_amiss);
    const Status status = amiss == results.end() ? Status::passed : (*amiss)->verdict().status;
    const Proof* const proof = proof_of(claim);
    const bool is_well =
        status == Status::passed && (proof == nullptr || tone_of(proof->standing) != Tone::bad);
    out_.line(
        R"(<details class="card"{}><summary>{}{}<b>{}</b><span class="kind">{} of {}</span>{}</summary>)",
        is_well && kind != "invariant" ? "" : " open", badge(tone_of(status), status_word(status)),
        proof == nullptr ? "" : badge(tone_of(proof->standing), to_string(proof->standing)),
        escaped(claim.title), kind, c_.ir[claim.subject].name, place_link(c_, claim.span));
    for (const TestResult* const result : results) write(*result, claim);
    if (proof != nullptr) write(*proof);
    out_.lines("</details>");
  }

  [[nodiscard]] const Proof* proof_of(const ir::Case& claim) const {
    for (const Proof& proof : proofs_of(report_)) {
      if (proof.search.test.span == claim.span) return &proof;
    }
    return nullptr;
  }

  void write(const Proof& proof) {
    const Report& proving = *report_.proving;
    out_.line(R"(<section><h3>{} in Lean{} <span class="kind">{}</span></h3>)",
              badge(tone_of(proof.standing), to_string(proof.standing)),
              proof.hand_proof.empty() ? "" : ", by hand", escaped(proof.name));
    for (const std::string& assumption : proof.assumes) {
      out_.line("<p>assuming {}</p>", escaped(assumption));
    }
    if (proof.standing != Standing::proved) {
      out_.line("<pre>{}</pre>", escaped(proof_details(proving, proof, nullptr)));
    }
    const Compilation& plain = proving.compilation;
    out_.line("<details><summary>The theorem</summary><pre>{}</pre></details></section>",
              escaped(lean::statement_text(plain.ir, plain.sources, proof.theorem)));
  }

  void write(const TestResult& result, const ir::Case& claim) {
    const Status status = result.verdict().status;
    out_.line(R"(<section><h3>{} {} <span class="kind">{}</span></h3>)",
              badge(tone_of(status), status_word(status)),
              result.test.title == claim.title ? "on the engine" : escaped(result.test.title),
              escaped(counts_text(report_, result)));
    if (status != Status::passed) {
      out_.line("<pre>{}</pre>", escaped(details_text(report_, result, nullptr)));
    }
    write_moves(result);
    out_.lines(R"(<div class="charts">)");
    for (const strength::InputProbe& input : result.input_probes) write_input(input);
    out_.lines("</div></section>");
  }

  void write_moves(const TestResult& result) {
    const std::vector<ir::MoveCounts>& moves = result.verdict().moves;
    const auto total = [](const ir::MoveCounts& counts) {
      return counts.completed + counts.reverted + counts.skipped + counts.rejected;
    };
    if (moves.empty()) return;
    const std::uint64_t most = std::max<std::uint64_t>(std::ranges::max(map_each(moves, total)), 1);
    out_.lines(R"(<table class="moves"><tr><th>action<th><th class="good">completed)"
               R"(<th class="bad">reverted<th class="caution">skipped<th class="faint">rejected)");
    for (std::size_t i = 0; i < moves.size(); ++i) {
      std::string bars;
      std::string cells;
      for (const auto& [tone, count] : {std::pair{"good", moves[i].completed},
                                        {"bad", moves[i].reverted},
                                        {"caution", moves[i].skipped},
                                        {"faint", moves[i].rejected}}) {
        bars += fmt::format(R"(<i class="{}" style="width:{}%"></i>)", tone, 100 * count / most);
        cells += fmt::format("<td>{}", count);
      }
      out_.line(R"(<tr><th>{}<td class="stack">{}{})", escaped(result.test.actions[i].name), bars,
                cells);
    }
    out_.lines("</table>");
  }

  void write_input(const strength::InputProbe& input) {
    const std::vector<strength::Bar> bars =
        strength::histogram(c_.ir, input.type, c_.tally->samples(input.place));
    if (bars.empty()) return;
    const std::size_t most = std::ranges::max(bars, {}, &strength::Bar::count).count;
    out_.line("<figure><figcaption>{}</figcaption>", escaped(input.name));
    for (const strength::Bar& bar : bars) {
      out_.line(R"(<span>{}</span><i style="width:{}%"></i><span>{}</span>)", escaped(bar.label),
                std::max<std::size_t>(100 * bar.count / most, 1), bar.count);
    }
    out_.lines("</figure>");
  }

  Writer& out_;
  const Report& report_;
  const Compilation& c_;
  std::vector<TestResult>::const_iterator next_;
};

}  // namespace

void write_claims(Writer& out, const Report& report) {
  out.line(
      R"(<h2 id="claims">Claims</h2><p>Open one for its instances and its theorem. The charts )"
      "show the inputs of the first {} cases that passed, or calls that completed.</p>",
      strength::Tally::kMostSamples);
  ClaimWriter writer(out, report);
  for (const auto& claim : report.compilation.unlowered->claims) {
    std::visit([&](const auto& each) { writer.write(each); }, claim);
  }
}

}  // namespace cambrian::cli
