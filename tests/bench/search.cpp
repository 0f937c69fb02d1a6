#include <nlohmann/json.hpp>

#include "goals.h"
#include "measure.h"
#include "testing/workspace.h"

// The built-in engine against forge.
namespace cambrian::bench {
namespace {

using testing::cambrian_binary;
using testing::repository;
using testing::Workspace;

double engine_rate(const Workspace& workspace, const std::string& job, int jobs) {
  const nlohmann::json result =
      workspace.json({"test", "Jobs.cam", "--match", job, "--runs", "10000000", "--jobs",
                      fmt::to_string(jobs), "--seed", "1"})["results"][0];
  if (result["status"] != "passed") throw JobError(result.dump());
  return result.value("cases", 0.0) / result.value("seconds", 0.0);
}

/// The time of a run with one case is taken off, which leaves out forge's start.
double forge_rate(const Workspace& workspace, const std::string& job,
                  const char* folder = "handwritten") {
  constexpr int kRuns = 100'000;
  const auto seconds = [&](int runs) {
    return cost_of({"forge", "test", "--offline", "--threads", "1", "--match-test", job,
                    "--fuzz-runs", fmt::to_string(runs)},
                   workspace / folder)
        .seconds;
  };
  seconds(1);
  return kRuns / (seconds(kRuns + 1) - seconds(1));
}

double engine_call_rate(const Workspace& workspace) {
  const nlohmann::json result = workspace.json(
      {"test", "Token.cam", "--runs", "100000", "--jobs", "1", "--seed", "1"})["results"][0];
  if (result["status"] != "passed") throw JobError(result.dump());
  return result.value("calls", 0.0) / result.value("seconds", 0.0);
}

/// Here too the time of a single run is taken off. The depth is the engine's default.
double forge_call_rate(const Workspace& workspace, const char* folder = "handwritten") {
  constexpr int kRuns = 1000;
  constexpr int kDepth = 50;
  const auto seconds = [&](int runs) {
    return cost_of({"env", fmt::format("FOUNDRY_INVARIANT_RUNS={}", runs),
                    fmt::format("FOUNDRY_INVARIANT_DEPTH={}", kDepth), "forge", "test", "--offline",
                    "--threads", "1"},
                   workspace / folder)
        .seconds;
  };
  seconds(1);
  return kRuns * kDepth / (seconds(kRuns + 1) - seconds(1));
}

}  // namespace

void engine_speed() {
  const Workspace workspace;
  workspace.copy(repository("tests/bench/jobs"));
  for (const std::string job : {"counter", "token"}) {
    const auto rates = medians(kRounds, {[&] { return engine_rate(workspace, job, 1); },
                                         [&] { return forge_rate(workspace, job); },
                                         [&] { return engine_rate(workspace, job, 2); }});
    report(fmt::format("engine / forge, {} cases on one core", job), in_rates(rates[0], rates[1]),
           rates[0] / rates[1], Bound::at_least, 100);
    report(fmt::format("two cores / one, {} cases", job), in_rates(rates[2], rates[0]),
           rates[2] / rates[0], Bound::at_least, 1.8);
  }
  const auto memory = [&](const char* runs) {
    return cost_of({cambrian_binary(), "test", "Jobs.cam", "--runs", runs}, workspace / ".")
        .megabytes;
  };
  const double many = memory("30000000");
  const double few = memory("30000");
  report("30,000,000 / 30,000 runs: memory", in_megabytes(many, few), many / few, Bound::at_most,
         1.05);
}

void invariant_speed() {
  const Workspace workspace;
  workspace.copy(repository("tests/bench/invariant"));
  const auto rates = medians(kRounds, {[&] { return engine_call_rate(workspace); },
                                       [&] { return forge_call_rate(workspace); }});
  report("engine / forge, invariant calls on one core", in_rates(rates[0], rates[1]),
         rates[0] / rates[1], Bound::at_least, 100);
}

void harness_speed() {
  constexpr int kFewRounds = 3;
  const auto compare = [](std::string_view what, const auto& rate) {
    const auto rates =
        medians(kFewRounds, {[&] { return rate("build"); }, [&] { return rate("handwritten"); }});
    report(fmt::format("generated / hand-written harness, {}", what), in_rates(rates[0], rates[1]),
           rates[0] / rates[1], Bound::at_least, 0.5);
  };
  const Workspace jobs;
  jobs.copy(repository("tests/bench/jobs"));
  cost_of({cambrian_binary(), "build", "Jobs.cam"}, jobs / ".");
  for (const std::string job : {"counter", "token"})
    compare(job, [&](const char* folder) { return forge_rate(jobs, job, folder); });
  const Workspace invariant;
  invariant.copy(repository("tests/bench/invariant"));
  cost_of({cambrian_binary(), "build", "Token.cam"}, invariant / ".");
  compare("invariant", [&](const char* folder) { return forge_call_rate(invariant, folder); });
}

void bugs_found() {
  const Workspace workspace;
  workspace.copy(repository("examples/bugs"));
  const auto files = testing::files_in("examples/bugs", ".cam");
  const auto found_by = [&](const std::string& engine) {
    std::vector<std::string> arguments{"test", "--engine", engine, "--time",          "2", "--jobs",
                                       "1",    "--seed",   "1",    "--no-regressions"};
    for (const auto& file : files) arguments.push_back(file.filename().string());
    const nlohmann::json answer = workspace.json(arguments);
    if (answer["exit"] == 2) throw JobError(answer.dump());
    return static_cast<double>(std::ranges::count_if(
        answer["results"],
        [](const nlohmann::json& result) { return result["status"] == "failed"; }));
  };
  const double ours = found_by("native");
  const double theirs = found_by("forge");
  report("engine / forge, bugs found in 2 s each",
         fmt::format("{} / {} of {}", ours, theirs, files.size()), ours / std::max(theirs, 1.0),
         Bound::at_least, 2);
}

}  // namespace cambrian::bench
