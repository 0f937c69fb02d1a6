#include "syntax/recognizer.h"

#include <memory>

namespace cambrian::syntax {

Span span_of(FileId file, const antlr4::Token* token) {
  return {.file = file,
          .begin = static_cast<std::uint32_t>(token->getStartIndex()),
          .end = static_cast<std::uint32_t>(token->getStopIndex() + 1)};
}

Recognizer::Bytes::Bytes(std::string_view text) {
  _data.reserve(text.size());
  for (const char byte : text) _data.push_back(static_cast<unsigned char>(byte));
}

Recognizer::Recognizer(FileId file, std::string_view text)
    : input_(text), lexer_(&input_), tokens_(&lexer_), parser_(file, &tokens_) {
  parser_.removeErrorListeners();
  parser_.setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  parser_.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);
}

void Recognizer::ShallowParser::enterRule(antlr4::ParserRuleContext* context, std::size_t state,
                                          std::size_t rule) {
  // A level of parentheses is five rules deep.
  constexpr int kDeepestRule = 1000;
  const bool nests = rule == RuleValue || rule == RuleType || rule == RulePattern ||
                     rule == RuleActs || rule == RuleDatum || rule == RuleChoice;
  if (nests && context->depth() > kDeepestRule) throw TooDeep(span_of(file_, getCurrentToken()));
  // The tree of a chain is flat, but takes a kilobyte for each link. Later passes allow 1000.
  constexpr std::size_t kMostChildren = 4000;
  const bool chains = rule == RuleInfix || rule == RuleSuffix;
  if (chains && context->parent->children.size() > kMostChildren)
    throw TooDeep(span_of(file_, getCurrentToken()));
  Grammar::enterRule(context, state, rule);
}

}  // namespace cambrian::syntax
