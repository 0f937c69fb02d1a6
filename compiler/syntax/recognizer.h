#pragma once

#include <CambrianLexer.h>
#include <CambrianParser.h>

#include <cstddef>
#include <exception>
#include <string_view>

#include "support/source.h"

namespace cambrian::syntax {

using Grammar = grammar::CambrianParser;

Span span_of(FileId file, const antlr4::Token* token);

/// Thrown where the source nests too deeply to go on.
struct TooDeep : std::exception {
  explicit TooDeep(Span where) : span(where) {}
  Span span;
};

/// ANTLR's lexer and parser over one file, set to predict in SLL mode and stop at the first error.
class Recognizer {
 public:
  Recognizer(FileId file, std::string_view text);

  Grammar& parser() { return parser_; }

 private:
  /// Presents each byte as a character.
  struct Bytes : antlr4::ANTLRInputStream {
    explicit Bytes(std::string_view text);
  };

  Bytes input_;
  grammar::CambrianLexer lexer_;
  antlr4::CommonTokenStream tokens_;

  /// Refuses deep nesting before it can overflow the stack.
  class ShallowParser : public Grammar {
   public:
    ShallowParser(FileId id, antlr4::TokenStream* tokens) : Grammar(tokens), file_(id) {}
    void enterRule(antlr4::ParserRuleContext* context, std::size_t state,
                   std::size_t rule) override;

   private:
    FileId file_;
  };

  ShallowParser parser_;
};

}  // namespace cambrian::syntax
