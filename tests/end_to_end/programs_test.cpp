#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/marks.h"
#include "testing/workspace.h"

// Each program of tests/programs runs on all three engines, and must do what its marks say.
namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::HasSubstr;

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
              result_titled(native, mark.title)["kind"] != "test");
  }
  expect_agreement(native, forge);
  expect_agreement(native, lean);
}

INSTANTIATE_TEST_SUITE_P(, Program, ::testing::ValuesIn(files_in("tests/programs", ".cam")),
                         [](const auto& entry) { return entry.param.stem().string(); });

}  // namespace
}  // namespace cambrian::testing
