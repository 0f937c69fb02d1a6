#include "syntax/parse.h"

#include "syntax/ast_builder.h"
#include "syntax/recognizer.h"
#include "syntax/syntax_errors.h"

namespace cambrian::syntax {
namespace {

/// Returns false at the first syntax error.
bool parse_declarations(Grammar& parser, AstBuilder& builder) {
  try {
    // Each tree is freed before the next is built, so only one declaration's is ever in memory.
    while (parser.getCurrentToken()->getType() != antlr4::Token::EOF) {
      builder.declaration(parser.declaration());
      parser.getTreeTracker().reset();
    }
    return true;
  } catch (const antlr4::ParseCancellationException&) {
    return false;
  }
}

}  // namespace

void parse(const Sources& sources, FileId file, ast::Program& program, Diagnostics& diagnostics) {
  if (!check_encoding(sources, file, diagnostics)) return;
  try {
    Recognizer recognizer(file, sources[file].text());
    AstBuilder builder(sources, file, program, diagnostics);
    if (!parse_declarations(recognizer.parser(), builder)) {
      report_syntax_errors(recognizer.parser(), sources, file, diagnostics);
    }
  } catch (const TooDeep& deep) {
    diagnostics.error("V73", deep.span, "this is nested or chained too deeply")
        .help("name some of its parts with `let` or `pure fn`");
  }
}

}  // namespace cambrian::syntax
