#include "testing/agreement.h"

#include "cli/engines.h"
#include "support/text.h"

namespace cambrian::testing {
namespace {

constexpr std::string_view kProject = R"(sources: [random.cam]
fuzz: {{ runs: 8, seed: 1, max_size: 3, max_local_rejects: 30 }}
invariant: {{ runs: 4, seed: 1, depth: 12, max_local_rejects: 30 }}
foundry: {{ optimizer: {} }}
)";

search::Finding run_natively(const cli::Compilation& c, const ir::Test& test) {
  search::Control control;
  return search::Tester(c.ir, test, control).run(search::plan_for(c.project.settings, test), 0);
}

/// Engines draw differently, so a search stands for the counterexample that the built-in one finds.
std::vector<cli::TestResult> concrete_cases(cli::Compilation& c) {
  std::vector<cli::TestResult> cases;
  for (const ir::Test& test : std::vector(c.ir.tests)) {
    if (!test.is_fuzz) {
      cases.push_back({.test = test});
    } else if (const auto example = run_natively(c, test).verdict.counterexample) {
      cases.push_back({.test = ir::concrete_case(c.ir, test, *example)});
    }
  }
  return cases;
}

/// An error's arguments may hold an instance's address, whose number differs between engines, and
/// which not all of them can name.
std::string without_instances(std::string reason) {
  constexpr std::string_view kNamed = ".address(";
  for (std::size_t at = 0;
       (at = reason.find(kNamed, reason.find("Refused"))) != std::string::npos;) {
    const std::size_t begin = reason.find_last_of(" (", at) + 1;
    std::size_t end = at + kNamed.size();
    for (int depth = 1; depth > 0 && end < reason.size(); ++end)
      depth += static_cast<int>(reason[end] == '(') - static_cast<int>(reason[end] == ')');
    reason.replace(begin, end - begin, "0x…");
  }
  constexpr std::size_t kLength = 2 + (ir::kAddressBits / 4);
  for (std::size_t at = reason.find("0x", reason.find("Refused")); at != std::string::npos;
       at = reason.find("0x", at + 1)) {
    const std::size_t end = reason.find_first_not_of("x0123456789abcdef", at);
    if (end - at == kLength && reason.compare(at, 10, "0x00000000") != 0)
      reason.replace(at, kLength, "0x…");
  }
  return reason;
}

std::string outcome(const Sources& sources, const ir::Verdict& verdict) {
  const bool has_place = verdict.where && verdict.status == ir::Status::failed;
  return fmt::format("{}{}: {}", cli::to_string(verdict.status),
                     has_place ? " at " + ir::step_label(sources, *verdict.where) : "",
                     without_instances(verdict.reason));
}

}  // namespace

std::vector<std::string> Agreement::differences(std::span<const RandomProgram> programs,
                                                bool optimizes) {
  workspace_.write("project.yaml", fmt::format(kProject, optimizes));
  workspace_.write("random.cam",
                   join(map_each(programs, [](const auto& p) { return p.source; }), "\n"));
  cli::Report report{.options = {.inputs = {(workspace_ / "project.yaml").string()}}};
  cli::Compilation& c = report.compilation;
  compile_or_throw(report.options, c);

  std::vector<std::string> found;
  std::vector<cli::TestResult> cases = concrete_cases(c);
  const std::size_t first = outcomes_.size();
  for (const cli::TestResult& result : cases) {
    const ir::Verdict verdict = run_natively(c, result.test).verdict;
    outcomes_.push_back(outcome(c.sources, verdict));
    const bool should_pass = std::ranges::any_of(programs, [&](const RandomProgram& program) {
      return program.passes && split(result.test.title, " ")[0] == program.title;
    });
    if (should_pass != (verdict.status == ir::Status::passed))
      found.push_back(fmt::format("{}: against its own answers, the engine says {}",
                                  result.test.title, outcomes_.back()));
  }
  for (const cli::Engine engine : others_) {
    std::vector<cli::TestResult> results = cases;
    std::vector<cli::TestResult*> all;
    all.reserve(results.size());
    for (cli::TestResult& result : results) all.push_back(&result);
    report.options.engine = engine;
    cli::run_externally(report, all);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::string theirs = outcome(c.sources, results[i].verdict());
      if (theirs == outcomes_[first + i]) continue;
      found.push_back(fmt::format("{}\n  native: {}\n  {}: {}", results[i].test.title,
                                  outcomes_[first + i],
                                  engine == cli::Engine::forge ? "forge" : "lean", theirs));
      // A tool that fails says the same of every case.
      if (results[i].verdict().status == ir::Status::error &&
          results[i].verdict().reason != ir::kExhausted)
        break;
    }
  }
  return found;
}

}  // namespace cambrian::testing
