#include <gmock/gmock.h>

#include <random>

#include "syntax/parse.h"
#include "syntax/recognizer.h"
#include "testing/workspace.h"

namespace cambrian::syntax {
namespace {

struct Collector : antlr4::BaseErrorListener {
  void syntaxError(antlr4::Recognizer* /*recognizer*/, antlr4::Token* /*token*/, std::size_t line,
                   std::size_t /*column*/, const std::string& message,
                   std::exception_ptr /*error*/) override {
    messages.push_back(fmt::format("{}: {}", line, message));
  }

  std::vector<std::string> messages;
};

std::vector<std::filesystem::path> samples() {
  std::vector<std::filesystem::path> files = testing::files_in("tests/programs", ".cam");
  append(files, testing::files_in("examples", ".cam"));
  append(files, testing::files_in("tests/grammar", ".cam"));
  return files;
}

TEST(Grammar, NeverNeedsFullContext) {
  for (const auto& file : samples()) {
    Recognizer recognizer({}, read_file(file));
    antlr4::DiagnosticErrorListener reporter;
    Collector collector;
    Grammar& parser = recognizer.parser();
    parser.addErrorListener(&reporter);
    parser.addErrorListener(&collector);
    parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::LL_EXACT_AMBIG_DETECTION);
    parser.file();
    EXPECT_THAT(collector.messages, ::testing::IsEmpty()) << file;
  }
}

TEST(Grammar, BuildsAnAstForEveryForm) {
  Sources sources;
  Diagnostics diagnostics;
  ast::Program program;
  const FileId file = sources.add(
      SourceFile("", "", read_file(testing::repository("tests/grammar/every_form.cam"))));
  parse(sources, file, program, diagnostics);
  EXPECT_FALSE(diagnostics.has_errors());
  Set<std::size_t> kinds;
  for (const ast::Expr& expr : program.expressions) kinds.insert(expr.node.index());
  EXPECT_EQ(kinds.size(), std::variant_size_v<decltype(ast::Expr::node)>);
}

// Whatever is cut out of a program or spliced into it, the compiler answers, and its diagnostics
// lie inside the file.
TEST(Grammar, DamagedProgramsGetLocatedAnswers) {
  std::mt19937_64 random(1);
  const testing::Workspace workspace;
  std::size_t accepted = 0;
  for (const auto& file : samples()) {
    const std::string original = read_file(file);
    for (int round = 0; round < 40; ++round) {
      const auto word_start = [&] {
        return std::min(original.find(' ', random() % original.size()), original.size());
      };
      const auto word_at = [&](std::size_t start) {
        return original.substr(start, original.find(' ', start + 1) - start);
      };
      const std::size_t at = word_start();
      std::string text = original;
      text.replace(at, word_at(at).size(), round % 4 == 0 ? "" : word_at(word_start()));
      workspace.write("damaged.cam", text);
      cli::Compilation c;
      ASSERT_NO_THROW(
          cli::compile({.inputs = {(workspace / "damaged.cam").string()}}, cli::Purpose::build, c))
          << text;
      accepted += c.diagnostics.has_errors() ? 0 : 1;
      for (const Diagnostic& found : c.diagnostics.sorted()) {
        ASSERT_LE(found.span.begin, found.span.end) << found.message;
        ASSERT_LE(found.span.end, c.sources[found.span.file].text().size()) << found.message;
      }
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace cambrian::syntax
