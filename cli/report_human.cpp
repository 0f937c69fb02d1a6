#include "cli/report.h"
#include "cli/terminal.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::cli {
namespace {

using ir::Status;

Tone tone_of(Status status) {
  if (status == Status::passed) return Tone::good;
  return status == Status::skipped ? Tone::faint : Tone::bad;
}

std::string status_word(Status status) { return replace_all(to_string(status), "_", " "); }

class ResultPrinter {
 public:
  explicit ResultPrinter(const Report& report)
      : report_(report), sources_(report.compilation.sources) {}

  std::string run(const std::vector<TestResult>& results) {
    for (const TestResult& result : results)
      report_.is_listing ? list(*result.test) : summarize(result);
    if (report_.is_listing) return out_.text();
    for (const TestResult& result : results) explain(result);
    total(results);
    return out_.text();
  }

 private:
  void list(const ir::Test& test) {
    out_.line("{}  {}{}  {}", kind_of(test), printable(test.title),
              test.tag.empty() ? "" : fmt::format(" [{}]", printable(test.tag)),
              terminal_.paint(Tone::faint, printable(sources_.place(test.span))));
  }

  static std::string counts(const TestResult& result) {
    const ir::Verdict& verdict = result.verdict;
    if (verdict.status == Status::skipped) return verdict.reason;
    if (!result.test->is_fuzz || verdict.status == Status::error) return "";
    std::vector<std::string> parts{counted(verdict.cases, "case")};
    if (verdict.rejected > 0U)
      parts.push_back(fmt::format("{} rejected", verdict.rejected.value_or(0)));
    return join(parts);
  }

  void summarize(const TestResult& result) {
    const std::string detail = counts(result);
    out_.line("{} {}{}",
              terminal_.paint(tone_of(result.verdict.status),
                              fmt::format("{:7}", status_word(result.verdict.status))),
              printable(result.test->title),
              detail.empty() ? "" : terminal_.paint(Tone::faint, fmt::format("  ({})", detail)));
  }

  void section(std::string_view heading, const std::vector<std::string>& lines) {
    if (lines.empty()) return;
    out_.lines(terminal_.paint(Tone::strong, heading));
    const auto body = out_.indented();
    out_.lines(join(lines, "\n"));
  }

  void explain(const TestResult& result) {
    const ir::Verdict& verdict = result.verdict;
    if (verdict.status == Status::passed || verdict.status == Status::skipped) return;
    // A tool that fails takes every test with it, for one reason.
    if (verdict.status == Status::error && !verdict.where &&
        !errors_shown_.insert(verdict.reason).second)
      return;
    out_.gap();
    out_.line("{} {}", terminal_.paint(Tone::bad, status_word(verdict.status) + ":"),
              terminal_.paint(Tone::strong, printable(result.test->title)));
    if (verdict.where) out_.lines(terminal_.excerpt(sources_, *verdict.where, Tone::bad));
    out_.lines(verdict.reason);
    section("inputs:",
            map_each(named_inputs(report_.compilation.ir, result), [](const auto& input) {
              return fmt::format("{} = {}", input.first, input.second);
            }));
  }

  void total(const std::vector<TestResult>& results) {
    std::vector<std::string> parts;
    for (const Status status :
         {Status::passed, Status::failed, Status::gave_up, Status::skipped, Status::error}) {
      const auto count = std::ranges::count(
          results, status, [](const TestResult& result) { return result.verdict.status; });
      if (count == 0 && status > Status::failed) continue;
      parts.push_back(fmt::format("{} {}", count,
                                  status == Status::error ? "could not run" : status_word(status)));
    }
    out_.gap();
    out_.line("{}{}", results.empty() ? "There are no tests" : join(parts),
              report_.seed ? fmt::format("; seed {}", *report_.seed) : "");
  }

  const Report& report_;
  const Sources& sources_;
  Terminal terminal_{stdout};
  Writer out_{2};
  Set<std::string> errors_shown_;
};

void print_diagnostics(const Report& report) {
  const Terminal terminal(stderr);
  const std::vector<Diagnostic> all = report.compilation.diagnostics.sorted();
  std::string text;
  for (const Diagnostic& found : all)
    text += terminal.diagnostic(report.compilation.sources, found) + "\n";
  const auto errors =
      static_cast<std::size_t>(std::ranges::count(all, Severity::error, &Diagnostic::severity));
  if (errors > 0)
    text +=
        fmt::format("{}, {}\n", counted(errors, "error"), counted(all.size() - errors, "warning"));
  fmt::print(stderr, "{}", text);
}

}  // namespace

void print_human(const Report& report) {
  print_diagnostics(report);
  if (report.output) {
    const bool is_evm = report.compilation.target == project::Target::evm;
    fmt::print("{} project in {}: {} written, {} unchanged, {} removed. Run `{}` there.\n",
               is_evm ? "Foundry" : "Lake",
               printable(report.compilation.project.output_dir.string()),
               counted(report.output->written, "file"), report.output->unchanged,
               report.output->removed, is_evm ? "forge test" : "lake build");
  }
  if (report.results) fmt::print("{}", ResultPrinter(report).run(*report.results));
  if (report.problem)
    fmt::print(stderr, "{} {}\n", Terminal(stderr).paint(Tone::bad, "error:"), *report.problem);
}

}  // namespace cambrian::cli
