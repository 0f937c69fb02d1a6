#include <cstdio>
#include <nlohmann/json.hpp>

#include "measure.h"
#include "support/text.h"
#include "testing/workspace.h"

// Each goal is a ratio of two things measured side by side. docs/performance.md gives the method.
namespace cambrian::bench {
namespace {

using testing::cambrian_binary;
using testing::repository;
using testing::Workspace;

constexpr int kRounds = 5;

enum class Bound : std::uint8_t { at_least, at_most };

void report(std::string_view what, const std::string& measured, double ratio, Bound bound,
            double goal) {
  const bool is_met = bound == Bound::at_least ? ratio >= goal : ratio <= goal;
  fmt::print("{:<46} {:<34} {:>7.2f}  {} {:<4} {}\n", what, measured, ratio,
             bound == Bound::at_least ? ">=" : "<=", goal, is_met ? "met" : "MISSED");
  std::fflush(stdout);
}

std::string in_milliseconds(double a, double b) {
  return fmt::format("{:.1f} ms / {:.1f} ms", a * 1000, b * 1000);
}
std::string in_megabytes(double a, double b) { return fmt::format("{:.1f} MB / {:.1f} MB", a, b); }
std::string in_rates(double a, double b) {
  return fmt::format("{} / {} a second", fmt::group_digits(static_cast<std::uint64_t>(a)),
                     fmt::group_digits(static_cast<std::uint64_t>(b)));
}

/// Renamed copies of the examples, up to about this many lines.
std::string program_of(std::size_t lines) {
  std::string examples;
  for (const auto& file : testing::files_in("examples", ".cam")) examples += read_file(file) + "\n";
  const std::size_t copy_lines = split(examples, "\n").size();
  std::string text;
  for (std::size_t copy = 0; copy < (lines + copy_lines - 1) / copy_lines; ++copy) {
    std::string renamed = examples;
    for (const char* const name :
         {"Counter", "Ledger", "Amounts", "Moved", "Frozen", "Short", "Standing", "moved"}) {
      renamed = replace_all(renamed, name, fmt::format("{}{}", name, copy));
    }
    text += renamed;
  }
  return text;
}

/// Changes one constant in a file, to a value that it has not had.
void edit(const Workspace& workspace, const std::string& file, const std::string& original,
          std::string_view constant) {
  static int edits = 1;
  std::string text = original;
  const std::size_t end = text.find(constant) + constant.size();
  workspace.write(file, text.insert(end, fmt::to_string(++edits)));
}

void build_speed() {
  const Workspace workspace;
  const std::string source = program_of(500);
  const auto times = medians(
      kRounds,
      {[&] {
         edit(workspace, "Big.cam", source, "where cap >= m_count : throw 3");
         return cost_of({cambrian_binary(), "build", "Big.cam"}, workspace / ".").seconds;
       },
       [&] { return cost_of({"forge", "test", "--offline"}, workspace / "build").seconds; }});
  report(fmt::format("forge test / build, {} lines", split(source, "\n").size()),
         in_milliseconds(times[1], times[0]), times[1] / times[0], Bound::at_least, 50);
}

void check_speed() {
  const Workspace workspace;
  workspace.write("small.cam", program_of(10'000));
  workspace.write("large.cam", program_of(100'000));
  const auto check = [&](const char* file) {
    return cost_of({cambrian_binary(), "check", file}, workspace / ".");
  };
  const auto parse = [&] { return cost_of({BARE_PARSE_BINARY, "large.cam"}, workspace / "."); };
  const auto times = medians(
      kRounds, {[&] { return check("large.cam").seconds; },
                [&] { return check("small.cam").seconds; }, [&] { return parse().seconds; }});
  const double large = check("large.cam").megabytes;
  const double small = check("small.cam").megabytes;
  const double bare = parse().megabytes;
  report("check / bare parse, 100,000 lines: time", in_milliseconds(times[0], times[2]),
         times[0] / times[2], Bound::at_most, 2);
  report("check / bare parse, 100,000 lines: memory", in_megabytes(large, bare), large / bare,
         Bound::at_most, 2);
  report("check, 100,000 / 10,000 lines: time", in_milliseconds(times[0], times[1]),
         times[0] / times[1], Bound::at_most, 12);
  report("check, 100,000 / 10,000 lines: memory", in_megabytes(large, small), large / small,
         Bound::at_most, 12);
}

double engine_rate(const Workspace& workspace, const std::string& job, int jobs) {
  const nlohmann::json result =
      workspace.json({"test", "Jobs.cam", "--match", job, "--runs", "10000000", "--jobs",
                      fmt::to_string(jobs), "--seed", "1"})["results"][0];
  if (result["status"] != "passed") throw JobError(result.dump());
  return result.value("cases", 0.0) / result.value("seconds", 0.0);
}

/// The time of a run with one case is taken off, which leaves out forge's start.
double forge_rate(const Workspace& workspace, const std::string& job) {
  constexpr int kRuns = 100'000;
  const auto seconds = [&](int runs) {
    return cost_of({"forge", "test", "--offline", "--threads", "1", "--match-test", job,
                    "--fuzz-runs", fmt::to_string(runs)},
                   workspace / "handwritten")
        .seconds;
  };
  seconds(1);
  return kRuns / (seconds(kRuns + 1) - seconds(1));
}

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

void verdict_speed() {
  const Workspace workspace;
  workspace.copy(repository("tests/bench/jobs"));
  const std::string ours = workspace.read("Jobs.cam");
  const std::string theirs = workspace.read("handwritten/src/Jobs.sol");
  const auto times = medians(
      kRounds, {[&] {
                  edit(workspace, "handwritten/src/Jobs.sol", theirs, "throw(1");
                  return cost_of({"forge", "test", "--offline"}, workspace / "handwritten").seconds;
                },
                [&] {
                  edit(workspace, "Jobs.cam", ours, "throw 1");
                  return cost_of({cambrian_binary(), "test", "Jobs.cam"}, workspace / ".").seconds;
                }});
  report("forge test / cambrian test, after an edit", in_milliseconds(times[0], times[1]),
         times[0] / times[1], Bound::at_least, 50);
}

}  // namespace
}  // namespace cambrian::bench

int main(int argc, char** argv) {
  namespace bench = cambrian::bench;
  const std::string_view filter = argc > 1 ? argv[1] : "";
  const std::array<std::pair<std::string_view, void (*)()>, 4> groups{
      {{"build", bench::build_speed},
       {"check", bench::check_speed},
       {"engine", bench::engine_speed},
       {"verdict", bench::verdict_speed}}};
  try {
    bool has_run = false;
    for (const auto& [name, run] : groups) {
      if (name.find(filter) == std::string_view::npos) continue;
      has_run = true;
      run();
    }
    if (has_run) return 0;
    std::fputs("the benchmarks are build, check, engine and verdict\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return 2;
}
