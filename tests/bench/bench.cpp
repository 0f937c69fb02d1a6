#include <cstdio>

#include "goals.h"
#include "measure.h"
#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::bench {
namespace {

using testing::cambrian_binary;
using testing::repository;
using testing::Workspace;

/// Renamed copies of two examples, up to about this many lines.
std::string program_of(std::size_t lines) {
  std::string examples;
  for (const char* const folder : {"examples/counter", "examples/ledger"}) {
    for (const auto& file : testing::files_in(folder, ".cam")) examples += read_file(file) + "\n";
  }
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

void growth() {
  constexpr int kFewRounds = 3;
  const Workspace workspace;
  workspace.write("small.cam", program_of(500));
  workspace.write("large.cam", program_of(5'000));
  for (const std::string command :
       {"build --target evm", "build --target lean", "test", "mutate"}) {
    // Status 1 is an answer too: a mutant survived.
    const auto cost = [&](const char* file) {
      std::filesystem::remove_all(workspace / "build");
      const std::string line = fmt::format(R"("$0" {} {}; [ $? -le 1 ])", command, file);
      return cost_of({"sh", "-c", line, cambrian_binary()}, workspace / ".");
    };
    const auto times = medians(kFewRounds, {[&] { return cost("large.cam").seconds; },
                                            [&] { return cost("small.cam").seconds; }});
    report(fmt::format("{}, 5,000 / 500 lines", command), in_milliseconds(times[0], times[1]),
           times[0] / times[1], Bound::at_most, 12);
  }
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
  const std::vector<std::pair<std::string, void (*)()>> groups{
      {"build", bench::build_speed},     {"check", bench::check_speed},
      {"engine", bench::engine_speed},   {"invariant", bench::invariant_speed},
      {"bugs", bench::bugs_found},       {"gas", bench::token_gas},
      {"mutate", bench::mutation_speed}, {"prove", bench::proof_speed},
      {"verdict", bench::verdict_speed}, {"harness", bench::harness_speed},
      {"growth", bench::growth},
  };
  try {
    bool has_run = false;
    for (const auto& [name, run] : groups) {
      if (name.find(filter) == std::string_view::npos) continue;
      has_run = true;
      run();
    }
    if (has_run) return 0;
    const auto names = cambrian::map_each(groups, [](const auto& group) { return group.first; });
    fmt::print(stderr, "the benchmarks are {}\n", cambrian::join(names));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return 2;
}
