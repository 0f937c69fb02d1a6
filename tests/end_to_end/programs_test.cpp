#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/program_generator.h"
#include "testing/workspace.h"

// Each program of tests/programs runs on all three engines. Its comments say what must come out:
//   //= "TITLE" passed | gave_up | failed [a=1; b=2] | found [a=1]   (`found`: forge may miss it)
//   //= says "TEXT"                     the reason of the test above holds this text
//   //= prove "TITLE" proved | refuted | true | vacuous   (only `proved` must close, and `refuted`
//   must not)
namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::HasSubstr;

struct Mark {
  bool is_theorem = false;
  std::string title;
  std::string status;
  std::string inputs;
  std::string says;
};

std::vector<Mark> marks_in(std::string_view source) {
  std::vector<Mark> marks;
  for (const std::string_view line : split(source, "\n")) {
    if (!line.starts_with("//= ")) continue;
    const std::vector<std::string_view> parts = split(line, "\"");
    if (parts[0] == "//= says ") {
      marks.back().says = parts[1];
      continue;
    }
    const std::string_view rest = trim(parts[2]);
    const std::size_t gap = std::min(rest.find(' '), rest.size());
    marks.push_back({.is_theorem = parts[0] == "//= prove ",
                     .title = std::string{parts[1]},
                     .status = std::string{rest.substr(0, gap)},
                     .inputs = replace_all(rest.substr(gap), " ", "")});
  }
  return marks;
}

Json run_on(const Workspace& workspace, const std::string& file, const std::string& engine) {
  return workspace.json({"test", file, "--engine", engine, "--seed", "1", "--no-regressions"});
}

void expect_mark(const Mark& mark, const Json& result, bool must_find) {
  if (mark.status == "found" && !must_find && result["status"] == "passed") return;
  EXPECT_EQ(result["status"], mark.status == "found" ? "failed" : mark.status) << result.dump(2);
  EXPECT_THAT(result.value("reason", ""), HasSubstr(mark.says));
  if (mark.inputs.empty()) return;
  for (const std::string_view entry : split(mark.inputs, ";")) {
    const std::string name{entry.substr(0, entry.find('='))};
    const std::string value =
        result.value(Json::json_pointer("/counterexample/inputs/" + name), "");
    EXPECT_EQ(fmt::format("{}={}", name, replace_all(value, " ", "")), entry);
  }
}

/// A concrete test has one case, so every engine must say the same of it, word for word.
void expect_agreement(const Json& native, const Json& other) {
  ASSERT_EQ(native["results"].size(), other["results"].size()) << other.dump(2);
  EXPECT_FALSE(other.value("notes", Json::array()).dump().find("does not reproduce") !=
               std::string::npos)
      << other["notes"];
  for (std::size_t i = 0; i < native["results"].size(); ++i) {
    const Json& ours = native["results"][i];
    const Json& theirs = other["results"][i];
    if (ours["kind"] != "test") continue;
    ASSERT_EQ(ours["status"], theirs["status"]) << ours.dump(2) << theirs.dump(2);
    EXPECT_EQ(ours.value("reason", ""), theirs.value("reason", "")) << ours["title"];
  }
}

/// The titles of the theorems that `lake build` leaves at `sorry`.
Set<std::string> open_theorems(const Workspace& workspace, const std::string& file) {
  EXPECT_EQ(workspace.cambrian({"build", file, "--target", "lean", "-o", "theorems"}).status, 0);
  const cli::Finished built = workspace.run({"lake", "build"}, "theorems");
  EXPECT_EQ(built.status, 0) << built.out << built.err;
  const std::string source = workspace.read("theorems/Theorems.lean");
  const std::vector<std::string_view> lines = split(source, "\n");
  Set<std::string> open;
  for (const std::string_view line : split(built.out, "\n")) {
    if (!line.starts_with("warning:")) continue;
    const std::vector<std::string_view> parts = split(line, ":");
    EXPECT_EQ(parts[1], " Theorems.lean") << line;
    EXPECT_THAT(line, HasSubstr("declaration uses `sorry`"));
    // The title is in the comment above the theorem.
    open.emplace(split(lines.at(std::stoul(std::string{parts[2]}) - 2), "\"").at(1));
  }
  return open;
}

class Program : public ::testing::TestWithParam<fs::path> {
 protected:
  void SetUp() override { workspace.copy(GetParam()); }

  Workspace workspace;
  std::string file = GetParam().filename().string();
  std::vector<Mark> marks = marks_in(read_file(GetParam()));
};

TEST_P(Program, HasItsVerdictsOnAllEngines) {
  const Json native = run_on(workspace, file, "native");
  const Json forge = run_on(workspace, file, "forge");
  const Json lean = run_on(workspace, file, "lean");
  EXPECT_EQ(native["results"].size(), std::ranges::count(marks, false, &Mark::is_theorem));
  for (const Mark& mark : marks) {
    if (mark.is_theorem) continue;
    SCOPED_TRACE(mark.title);
    expect_mark(mark, result_titled(native, mark.title), true);
    expect_mark(mark, result_titled(forge, mark.title), false);
    EXPECT_EQ(result_titled(lean, mark.title)["status"] == "skipped",
              result_titled(native, mark.title)["kind"] == "fuzz");
  }
  expect_agreement(native, forge);
  expect_agreement(native, lean);
}

TEST_P(Program, HasOnlyItsTrueTheoremsProved) {
  const Set<std::string> open = open_theorems(workspace, file);
  for (const Mark& mark : marks) {
    if (!mark.is_theorem || mark.status == "true") continue;
    EXPECT_EQ(open.contains(mark.title), mark.status == "refuted") << mark.title;
  }
}

INSTANTIATE_TEST_SUITE_P(, Program, ::testing::ValuesIn(files_in("tests/programs", ".cam")),
                         [](const auto& entry) { return entry.param.stem().string(); });

TEST(RandomPrograms, GetTheSameAnswersFromAllEngines) {
  Set<std::string> endings;
  for (std::uint64_t seed = 1; seed <= scaled(4) && !HasFailure(); ++seed) {
    const Workspace workspace;
    workspace.write("random.cam", random_program(seed));
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, workspace.read("random.cam")));
    const Json native = run_on(workspace, "random.cam", "native");
    ASSERT_TRUE(native.contains("results")) << native.dump(2);
    expect_agreement(native, run_on(workspace, "random.cam", "forge"));
    expect_agreement(native, run_on(workspace, "random.cam", "lean"));
    for (const Json& result : native["results"]) endings.insert(result.value("reason", ""));
  }
  // The comparison would mean little if every test ended in the same way.
  const std::string all = join(std::vector(endings.begin(), endings.end()));
  for (const char* const ending : {"Panic(0x11)", "Panic(0x12)", "no other entries", ", actual "})
    EXPECT_THAT(all, HasSubstr(ending));
}

}  // namespace
}  // namespace cambrian::testing
