#include "cli/markup.h"
#include "cli/report.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::cli {
namespace {

using ir::Status;

std::string totals(const std::vector<const TestResult*>& results) {
  const auto count = [&](Status status) {
    return std::ranges::count(results, status,
                              [](const TestResult* result) { return result->verdict().status; });
  };
  double seconds = 0;
  for (const TestResult* const result : results) seconds += result->verdict().seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.6f}")",
                     results.size(), count(Status::failed) + count(Status::gave_up),
                     count(Status::error), count(Status::skipped), seconds);
}

void write_case(Writer& out, const Report& report, const TestResult& result) {
  const Sources& sources = report.compilation.sources;
  const ir::Verdict& verdict = result.verdict();
  const std::string head =
      fmt::format(R"(<testcase name="{}" classname="{}" file="{}" line="{}" time="{:.6f}")",
                  escaped(result.test.title), report.compilation.ir[result.test.subject].name,
                  escaped(sources[result.test.span.file].path()), sources.line(result.test.span),
                  verdict.seconds);
  const std::string moves = moves_table(result);
  if (verdict.status == Status::passed && moves.empty()) {
    out.line("{}/>", head);
    return;
  }
  out.line("{}>", head);
  const std::string message = escaped(full_reason(sources, verdict));
  if (verdict.status == Status::skipped) {
    out.line(R"(  <skipped message="{}"/>)", message);
  } else if (verdict.status != Status::passed) {
    out.line(R"(  <{0} type="{1}" message="{2}">{3}</{0}>)",
             verdict.status == Status::error ? "error" : "failure", to_string(verdict.status),
             message, escaped(details_text(report, result, nullptr)));
  }
  if (!moves.empty()) out.line("  <system-out>{}</system-out>", escaped(moves));
  out.line("</testcase>");
}

/// A run that could not be finished must not look like one without failures.
void write_refusal(Writer& out, const Report& report) {
  std::vector<std::string> reasons;
  for (const Diagnostic& found : report.compilation.shown_diagnostics()) {
    if (found.severity != Severity::error) continue;
    reasons.push_back(fmt::format("{}: {}: {}", report.compilation.sources.place(found.span),
                                  found.code, found.message));
  }
  if (report.problem) reasons.push_back(*report.problem);
  out.line(R"(<testsuite name="cambrian" tests="1" failures="0" errors="1" skipped="0" time="0">)");
  out.line(R"(  <testcase name="compile" classname="cambrian"><error message="{}"/></testcase>)",
           escaped(join(reasons, "\n")));
  out.line("</testsuite>");
}

}  // namespace

std::string junit_text(const Report& report) {
  Writer out(2);
  out.line(R"(<?xml version="1.0" encoding="UTF-8"?>)");
  out.line("<testsuites>");
  const auto root = out.indented();
  if (!report.results || report.problem) write_refusal(out, report);
  if (report.results) {
    Map<ir::EntityId, std::vector<const TestResult*>> suites;
    for (const TestResult& result : *report.results) suites[result.test.subject].push_back(&result);
    for (const auto& [entity, results] : suites) {
      out.line(R"(<testsuite name="{}" {}>)", report.compilation.ir[entity].name, totals(results));
      const auto suite = out.indented();
      out.line(R"(<properties><property name="seed" value="{}"/></properties>)",
               report.seed.value_or(0));
      for (const TestResult* const result : results) write_case(out, report, *result);
      out.between("</testsuite>");
    }
  }
  out.between("</testsuites>");
  return out.text();
}

}  // namespace cambrian::cli
