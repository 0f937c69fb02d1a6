#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "support/text.h"
#include "testing/workspace.h"

// What someone new to the tool meets first.
namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Json = nlohmann::json;

std::vector<std::string> codes_in(const Json& report) {
  return map_each(report["diagnostics"], [](const Json& found) { return found.value("code", ""); });
}

TEST(Init, WritesAProjectThatPassesEverywhereAndIsProved) {
  const Workspace workspace;
  ASSERT_EQ(workspace.cambrian({"init"}).status, 0);
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"test", "--deny-warnings"},
        {"test", "--engine", "forge", "--runs", "20", "--deny-warnings"},
        {"test", "--engine", "lean"},
        {"prove", "--strict"},
        {"mutate", "--seed", "1"}}) {
    const cli::Finished finished = workspace.cambrian(command);
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  }
}

TEST(Init, OverwritesNothing) {
  const Workspace workspace;
  workspace.write("a/.gitignore", "mine");
  EXPECT_EQ(workspace.cambrian({"init", "a"}).status, 0);
  EXPECT_EQ(workspace.read("a/.gitignore"), "mine");
  workspace.write("b/Jar.cam", "mine");
  EXPECT_EQ(workspace.cambrian({"init", "b"}).status, 2);
  EXPECT_EQ(workspace.read("b/Jar.cam"), "mine");
  EXPECT_FALSE(fs::exists(workspace / "b/project.yaml"));
}

/// The indented lines after a heading of `cambrian explain`.
std::string part_after(const std::string& text, std::string_view heading) {
  std::string part;
  bool is_inside = false;
  for (const std::string_view line : split(text, "\n")) {
    const bool is_indented = line.starts_with("    ");
    if (is_inside && is_indented) part += fmt::format("{}\n", line.substr(4));
    if (!is_indented) is_inside = line.starts_with(heading);
  }
  return replace_all(part, "\\xE9", "\xE9");
}

TEST(Explain, EachWrongExampleDrawsItsCodeAndNoRightOneDoes) {
  const std::string page = read_file(repository("docs/mistakes.md"));
  const std::string_view jar = split(split(page, "```cambrian\n")[1], "```")[0];
  for (const std::string_view known : kDiagnosticCodes) {
    const std::string code{known};
    const Workspace workspace;
    const std::string text = workspace.cambrian({"explain", code}).out;
    std::smatch named;
    const std::string file =
        std::regex_search(text, named, std::regex("Wrong, in (.*):")) ? named.str(1) : "Other.cam";
    const auto diagnostics = [&](std::string_view heading) {
      workspace.write("Jar.cam", jar);
      workspace.write("Other.cam", "");
      workspace.write("project.yaml", "sources: [Jar.cam, Other.cam]");
      workspace.write(file, part_after(text, heading));
      const Json checked = workspace.json({"check"});
      std::vector<std::string> codes = codes_in(checked);
      if (code.starts_with('W')) append(codes, codes_in(workspace.json({"test", "--seed", "1"})));
      return std::pair{codes, checked["exit"] == 0};
    };
    EXPECT_THAT(diagnostics("Wrong").first, Contains(code)) << text;
    EXPECT_THAT(diagnostics("Right"), ::testing::Pair(Not(Contains(code)), true)) << text;
  }
  EXPECT_EQ(Workspace().cambrian({"explain", "T999"}).status, 2);
}

TEST(Warnings, CanBeAllowedForOneDeclarationOrTheProject) {
  const Workspace workspace;
  workspace.write("Jar.cam", R"(// cambrian: allow W1, V2
entity Quiet
{
    routes { idle() => [] }
    m_fixed: u8 {}
}
entity Loud {
    routes {
        // cambrian: allow V2
        idle() => []
        rest() => []
    }
    m_fixed: u8 {}
}
)");
  workspace.write("project.yaml", "sources: [Jar.cam]");
  const Json report = workspace.json({"check"});
  EXPECT_THAT(codes_in(report), ElementsAre("V2", "W1"));
  EXPECT_EQ(report["diagnostics"][0]["line"], 11);
  EXPECT_EQ(report["exit"], 0);
  EXPECT_EQ(workspace.cambrian({"check", "--deny-warnings"}).status, 1);
  workspace.write("project.yaml", "sources: [Jar.cam]\nallow: [V2, W1, V8]");
  EXPECT_EQ(workspace.cambrian({"check", "--deny-warnings"}).status, 0);
  workspace.write("Jar.cam", "// cambrian: allow V8, W2, unused\npure fn one() -> u8 { two }");
  EXPECT_THAT(codes_in(workspace.json({"check"})), ElementsAre("W23", "V8"));
}

TEST(Watch, RunsAgainAfterEachSave) {
  const Workspace workspace;
  ASSERT_EQ(workspace.cambrian({"init"}).status, 0);
  workspace.write_script("edit", R"sh(
runs() { for _ in $(seq 600); do [ "$(grep -c Waiting log)" -ge "$1" ] && return; sleep 0.1; done; }
: > log
"$1" test --watch >> log 2>&1 &
runs 1; sed -i 's/=> 0/=> oops/' Jar.cam
runs 2; sed -i 's/=> oops/=> 1/' Jar.cam
runs 3; kill $!
)sh");
  ASSERT_EQ(workspace.run({(workspace / "edit").string(), cambrian_binary()}).status, 0);
  const std::string log = workspace.read("log");
  EXPECT_THAT(split(log, "Waiting for a change"),
              ElementsAre(HasSubstr("4 passed"), HasSubstr("error[V8]"), HasSubstr("1 failed"),
                          ::testing::_));
}

TEST(Completion, OffersCommandsFlagsAndChoices) {
  const Workspace workspace;
  const std::string script = workspace.cambrian({"completion", "bash"}).out;
  const auto offers = [&](std::string_view words) {
    const std::string ask = fmt::format(
        "COMP_WORDS=(cambrian {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _cambrian; echo "
        "${{COMPREPLY[@]}}",
        words);
    return workspace.run({"bash", "-c", script + ask}).out;
  };
  EXPECT_EQ(offers("mu"), "mutate\n");
  EXPECT_EQ(offers("test --wa"), "--watch\n");
  EXPECT_EQ(offers("test --engine ''"), "native forge lean\n");
  EXPECT_EQ(offers("check --wa"), "\n");
}

TEST(EditorGrammar, KnowsEveryKeyword) {
  const Json grammar = Json::parse(read_file(repository("editors/cambrian.tmLanguage.json")));
  const auto patterns = map_each(grammar["patterns"], [](const Json& rule) {
    return std::regex(rule.value("match", rule.value("begin", "")));
  });
  const auto is_known = [&](const std::string& word) {
    return std::ranges::any_of(patterns,
                               [&](const std::regex& one) { return std::regex_match(word, one); });
  };
  const std::string lexer = read_file(repository("grammar/CambrianLexer.g4"));
  const std::regex keyword(": '([a-z][A-Za-z_]+)';");
  std::size_t count = 0;
  for (std::sregex_iterator at(lexer.begin(), lexer.end(), keyword); at != std::sregex_iterator();
       ++at, ++count) {
    EXPECT_TRUE(is_known(at->str(1))) << at->str(1);
  }
  EXPECT_GT(count, 60);
  EXPECT_FALSE(is_known("m_coins"));
}

TEST(Package, RunsOutsideTheCheckoutInAnEmptyEnvironment) {
  const Workspace workspace;
  const fs::path build = fs::path{cambrian_binary()}.parent_path().parent_path();
  workspace.write_script("try", R"(
set -e
cpack --config "$1/CPackConfig.cmake" -B "$PWD/out" > log
mkdir archive && tar -xf out/*.tar.gz -C archive --strip-components 1
dpkg-deb --extract out/*.deb deb
cmake --install "$1" --prefix "$PWD/installed" > log
for prefix in "$PWD/archive" "$PWD/deb/usr" "$PWD/installed"; do
  ldd "$prefix/bin/cambrian"
  rm -rf jar
  for command in "init jar" "test jar" "build jar" "build jar --target lean -o jar/lean"; do
    env -i "$prefix/bin/cambrian" $command
  done
done
)");
  const cli::Finished finished = workspace.run({(workspace / "try").string(), build.string()});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, AllOf(HasSubstr("4 passed"), HasSubstr("lib/cambrian/libfmt"),
                                  Not(HasSubstr(repository(".tools").string()))));
}

}  // namespace
}  // namespace cambrian::testing
