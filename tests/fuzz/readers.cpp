#include "readers/readers.h"

#include <nlohmann/json.hpp>

#include "cli/engines.h"
#include "cli/regressions.h"
#include "cli/reproduce.h"
#include "foundry/project.h"
#include "lean/project.h"
#include "lean/runner.h"
#include "search/replay_token.h"
#include "search/saved_failures.h"
#include "support/text.h"

namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;

void demand(bool holds, std::string_view claim) {
  if (!holds) throw std::logic_error(fmt::format("expected that {}", claim));
}

void demand_well_placed(const Sources& sources, const Diagnostic& found) {
  const Span span = found.span;
  demand(index_of(span.file) < sources.size(), found.message + " is in a file");
  const std::string_view text = sources[span.file].text();
  demand(span.begin <= span.end && span.end <= text.size(), found.message + " is inside its file");
  if (find_invalid_utf8(text)) return;
  for (const std::size_t edge : {span.begin, span.end}) {
    demand(edge == text.size() || starts_character(text[edge]),
           found.message + " is between characters");
  }
}

void demand_readable(const cli::Report& report) {
  const cli::Compilation& c = report.compilation;
  for (const Diagnostic& found : c.diagnostics.sorted()) demand_well_placed(c.sources, found);
  for (const std::string& text :
       {cli::messages_text(report), cli::human_text(report), cli::junit_text(report)}) {
    demand(!find_invalid_utf8(text), "the output is UTF-8");
    demand(text.find_first_of({'\0', '\r', '\x1b'}) == std::string::npos,
           "the output cannot steer a terminal");
  }
  demand(nlohmann::json::accept(cli::json_text(report)), "the report is JSON");
}

void generate_projects(const cli::Compilation& c) {
  std::vector<OutputFile> files = foundry::generate(c.ir, c.sources, c.project.settings).files;
  append(files, lean::generate(c.ir, c.sources, c.project.settings));
  files.push_back({.path = "Run.lean", .text = lean::generate_runner(c.ir, c.sources)});
  for (const OutputFile& file : files) {
    demand(!find_invalid_utf8(file.text), file.path + " is UTF-8");
    demand(fs::path{file.path}.is_relative() && !contains(fs::path{file.path}, fs::path{".."}),
           file.path + " is inside the output folder");
  }
}

void run_briefly(cli::Report& report) {
  constexpr std::uint32_t kFew = 6;
  cli::Compilation& c = report.compilation;
  c.project.settings.fuzz = {
      .seed = 1, .max_shrink_steps = 40, .max_size = 3, .max_local_rejects = kFew};
  c.project.settings.invariant = {.seed = 1, .max_local_rejects = kFew};
  std::vector<cli::TestResult> results;
  for (ir::Test test : c.ir.tests) {
    test.runs = test.depth = kFew;
    results.push_back({.test = std::move(test)});
  }
  std::vector<cli::TestResult*> all;
  all.reserve(results.size());
  for (cli::TestResult& result : results) all.push_back(&result);
  cli::run_natively(report, all);
  cli::write_pasteable(c, results);
  report.seed = 1;
  report.results = std::move(results);
}

/// What was saved comes back as the same case.
void demand_round_trip(const ir::Module& ir, const ir::Test& test, const ir::Example& example) {
  const auto again = search::read_replay_token(ir, test, search::replay_token(ir, test, example));
  demand(again && search::saved_entry(ir, test, *again) == search::saved_entry(ir, test, example),
         "a token holds its case");
}

}  // namespace

bool try_source(std::string_view bytes, const fs::path& scratch) {
  const fs::path file = scratch / "source.cam";
  write_file(file, bytes);
  cli::Report report{.options = {.inputs = {file.string()}, .jobs = 1}};
  cli::Compilation& c = report.compilation;
  cli::compile(report.options, cli::Purpose::test, c);
  const bool is_accepted = !c.diagnostics.has_errors();
  if (is_accepted) {
    generate_projects(c);
    run_briefly(report);
  }
  demand_readable(report);
  return is_accepted;
}

bool try_project_file(std::string_view bytes, const fs::path& scratch) {
  const fs::path file = scratch / "project.yaml";
  write_file(file, bytes);
  cli::Report report;
  cli::Compilation& c = report.compilation;
  c.project = project::read_project(file, c.sources, c.diagnostics);
  const bool is_accepted = !c.diagnostics.has_errors();
  if (is_accepted) generate_projects(c);
  demand_readable(report);
  return is_accepted;
}

bool try_saved_failures(std::string_view bytes, const fs::path& scratch) {
  static const auto sample = [] {
    cli::Compilation c;
    cli::compile({.inputs = {SAMPLES "/inputs.cam"}}, cli::Purpose::test, c);
    demand(!c.diagnostics.has_errors(), "the sample compiles");
    return std::pair{std::move(c.sources), std::move(c.ir)};
  }();
  cli::Report report;
  cli::Compilation& c = report.compilation;
  std::tie(c.sources, c.ir) = sample;
  c.project.main_file = scratch / "inputs.cam";
  write_file(cli::failures_file(c.project), bytes);
  std::vector<std::vector<ir::Example>> saved;
  try {
    saved = cli::load_regressions(c);
  } catch (const JobError&) {
    return false;
  }
  bool has_any = false;
  search::Control control;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    const ir::Test& test = c.ir.tests[i];
    search::Tester tester(c.ir, test, control);
    const std::string words = replace_all(bytes, "\n", " ");
    for (const std::string_view word : split(words, " ")) {
      std::string misfit;
      auto example = search::read_replay_token(c.ir, test, word);
      if (example) example = tester.fit(*example, misfit);
      if (example) saved[i].push_back(std::move(*example));
    }
    for (const ir::Example& example : saved[i]) {
      has_any = true;
      tester.run_case(example, 0);
      demand_round_trip(c.ir, test, example);
    }
  }
  demand_readable(report);
  return has_any;
}

}  // namespace cambrian::testing
