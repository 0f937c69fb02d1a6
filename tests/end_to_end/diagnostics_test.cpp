#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/workspace.h"

// A golden file holds each expected diagnostic below its line, after `//~` or `#~`. A folder is a
// project. Set CAMBRIAN_UPDATE_GOLDENS to rewrite the expectations, and review the difference.
namespace cambrian::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

std::string_view marker_for(const fs::path& file) {
  return file.extension() == ".cam" ? "//~" : "#~";
}

std::vector<std::string> plain_lines(const fs::path& file) {
  const std::string text = read_file(file);
  std::vector<std::string> lines;
  for (const std::string_view line :
       split(std::string_view{text}.substr(0, text.size() - 1), "\n")) {
    if (!trim(line).starts_with(marker_for(file))) lines.emplace_back(line);
  }
  return lines;
}

std::string annotated(const fs::path& file, const fs::path& name,
                      const nlohmann::json& diagnostics) {
  std::string text;
  std::size_t number = 0;
  for (const std::string& line : plain_lines(file)) {
    text += line + "\n";
    ++number;
    const std::string head = std::string(std::min(line.find_first_not_of(' '), line.size()), ' ') +
                             std::string{marker_for(file)};
    for (const nlohmann::json& found : diagnostics) {
      if (found["file"] != name.string() || found["line"] != number) continue;
      text += fmt::format("{} {}: {}[{}]: {}\n", head, found.value("column", 0),
                          found.value("severity", ""), found.value("code", ""),
                          found.value("message", ""));
      if (found.contains("help"))
        text += fmt::format("{} help: {}\n", head, found.value("help", ""));
    }
  }
  return text;
}

std::vector<fs::path> files_of(const fs::path& entry) {
  if (!fs::is_directory(entry)) return {entry};
  std::vector<fs::path> files;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(entry)) {
    if (file.is_regular_file()) files.push_back(file);
  }
  return files;
}

std::vector<std::string> command_for(const fs::directory_entry& entry) {
  if (entry.is_directory()) return {"build"};
  const std::string name = entry.path().filename().string();
  if (name == "vacuity.cam") return {"test", name, "--seed", "1"};
  return {"check", name};
}

TEST(Diagnostics, MatchTheGoldenFiles) {
  for (const fs::directory_entry& entry : fs::directory_iterator(repository("tests/diagnostics"))) {
    const Workspace workspace;
    const fs::path base = entry.is_directory() ? entry.path() : entry.path().parent_path();
    for (const fs::path& file : files_of(entry))
      workspace.write(file.lexically_relative(base), join(plain_lines(file), "\n") + "\n");
    const nlohmann::json report = workspace.json(command_for(entry));
    std::size_t shown = 0;
    bool has_errors = false;
    for (const fs::path& file : files_of(entry)) {
      const std::string text =
          annotated(file, file.lexically_relative(base), report["diagnostics"]);
      EXPECT_EQ(text, golden(file, text)) << file;
      shown += split(text, ": error[").size() + split(text, ": warning[").size() - 2;
      has_errors = has_errors || text.find(": error[") != std::string::npos;
    }
    EXPECT_EQ(shown, report["diagnostics"].size()) << entry;
    EXPECT_EQ(report["exit"], has_errors ? 1 : 0) << entry;
  }
}

TEST(Diagnostics, EveryCodeHasAGoldenTestAndIsDocumented) {
  std::string goldens;
  for (const fs::path& file : files_of(repository("tests/diagnostics"))) goldens += read_file(file);
  const std::string manual = read_file(repository("docs/diagnostics.md"));
  for (const std::string_view code : kDiagnosticCodes) {
    EXPECT_TRUE(goldens.find(fmt::format("[{}]: ", code)) != std::string::npos)
        << code << " has no golden test";
    EXPECT_TRUE(manual.find(fmt::format("| {} |", code)) != std::string::npos)
        << code << " is not documented";
  }
}

TEST(Diagnostics, ShowTheLineWithACaretAndAFix) {
  const Workspace workspace;
  workspace.write(
      "Jar.cam",
      "entity Jar { routes { tip() => [ throw 1 ] } }\n\ttest \"é\" for Jra { call tip() }\n");
  const cli::Finished finished = workspace.cambrian({"check", "Jar.cam"});
  EXPECT_EQ(finished.err,
            "error[T1]: there is no entity `Jra`\n"
            " --> Jar.cam:2:15\n"
            "2 |     test \"é\" for Jra { call tip() }\n"
            "  |                  ^^^\n"
            "help: did you mean `Jar`?\n"
            "\n"
            "1 error, 0 warnings\n");
  EXPECT_EQ(finished.out, "");
  EXPECT_EQ(finished.status, 1);
}

std::string repeated(std::string_view text, std::size_t count) {
  return join(std::vector(count, std::string{text}), "");
}

TEST(Diagnostics, DeepInputIsRefusedRatherThanOverflowingTheStack) {
  constexpr std::size_t kDepth = 50'000;
  std::string functions = "f0() } pure fn f0() -> u8 { 1 }";
  std::string aliases = "1 } type T0 = u8";
  for (std::size_t i = 1; i < kDepth / 10; ++i) {
    functions += fmt::format(" pure fn f{}() -> u8 {{ f{}() }}", i, i - 1);
    aliases.insert(4, fmt::format("type T{} = T{} ", i, i - 1));
  }
  const Workspace workspace;
  for (const std::string& body :
       {repeated("(", kDepth), repeated("(", kDepth) + "n" + repeated(")", kDepth) + "}",
        "n" + repeated(" + n", kDepth) + "}", repeated("-", kDepth) + "n }",
        repeated("let n = n + 1;", kDepth) + "n }",
        repeated("if true { 1 } else ", kDepth) + "{ 1 } }", functions, aliases}) {
    workspace.write("deep.cam", "pure fn f(n: u8) -> u8 { " + body);
    const nlohmann::json report = workspace.json({"check", "deep.cam"});
    EXPECT_EQ(report["exit"], 1) << body.substr(0, 30);
    EXPECT_THAT(report["diagnostics"].dump(), HasSubstr("V73")) << body.substr(0, 30);
  }
}

TEST(Diagnostics, AHugeChainIsRefusedInLittleMemory) {
  const Workspace workspace;
  for (const char* const link : {"+n", ".n"}) {
    workspace.write("long.cam", "pure fn f(n: u8) -> u8 { n" + repeated(link, 2'000'000) + " }");
    const cli::Finished finished = workspace.run(
        {"sh", "-c", R"(ulimit -v 500000; exec "$0" check long.cam)", cambrian_binary()});
    EXPECT_THAT(finished.err, HasSubstr("V73")) << link;
  }
}

TEST(Diagnostics, AnEndlessFileIsRefused) {
  const Workspace workspace;
  for (const char* const name : {"endless.cam", "endless.yaml"}) {
    fs::create_symlink("/dev/zero", workspace / name);
    const nlohmann::json report = workspace.json({"check", name});
    EXPECT_EQ(report["exit"], 2);
    EXPECT_THAT(report.value("error", ""), HasSubstr("larger than the limit of 32 MiB"));
  }
}

TEST(Diagnostics, AHugeOrEndlessProjectFileIsRefused) {
  const Workspace workspace;
  const std::string aliased =
      fmt::format("name: &a {}\nsources: [{}]", repeated("x", 50'000), repeated("*a,", 50'000));
  for (const auto& [text, code] : {std::pair{aliased, "F8"},
                                   {"sources: " + repeated("[", 50'000), "F8"},
                                   {"{},", "F8"},
                                   {repeated("#\n", 500'000), "V73"}}) {
    workspace.write("project.yaml", text);
    const nlohmann::json report = workspace.json({"check"});
    EXPECT_EQ(report["exit"], 1);
    EXPECT_EQ(report["diagnostics"][0]["code"], code);
  }
}

}  // namespace
}  // namespace cambrian::testing
