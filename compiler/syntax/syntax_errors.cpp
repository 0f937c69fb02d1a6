#include "syntax/syntax_errors.h"

#include <array>
#include <memory>

#include "support/text.h"

namespace cambrian::syntax {
namespace {

/// Those that come with pasted text cannot be seen, so they are named.
std::string character_name(std::string_view character) {
  for (const auto& [unseen, name] : {std::pair{"\u00a0", "a no-break space (U+00A0)"},
                                     {"\u200b", "a zero-width space (U+200B)"},
                                     {"\u202f", "a narrow no-break space (U+202F)"},
                                     {"\u3000", "an ideographic space (U+3000)"},
                                     {"\ufeff", "a byte-order mark (U+FEFF)"}}) {
    if (character == unseen) return name;
  }
  return fmt::format("the character `{}`", character);
}

using antlr4::Parser;
using antlr4::Token;
using antlr4::misc::IntervalSet;

/// What to call the tokens that can start a rule. Wider rules come first.
struct Phrase {
  std::size_t rule;
  std::string_view text;
};
constexpr auto kPhrases = std::to_array<Phrase>({
    {Grammar::RuleDeclaration, "a declaration"},
    {Grammar::RuleEntityPart, "a part of the entity"},
    {Grammar::RuleAct, "an action"},
    {Grammar::RuleStep, "a step"},
    {Grammar::RuleTrial, "an instance"},
    {Grammar::RuleClause, "an invariant clause"},
    {Grammar::RuleRoute, "a route"},
    {Grammar::RuleValue, "a value"},
    {Grammar::RuleExpr, "an expression"},
    {Grammar::RuleInfix, "an operator"},
    {Grammar::RulePattern, "a pattern"},
    {Grammar::RuleType, "a type"},
    {Grammar::RuleName, "a name"},
});

/// The items that usually stand on lines of their own, where parsing can resume.
bool is_item(std::size_t rule) {
  return rule == Grammar::RuleDeclaration || rule == Grammar::RuleEntityPart ||
         rule == Grammar::RuleRoute || rule == Grammar::RuleTransform || rule == Grammar::RuleAct ||
         rule == Grammar::RuleStep || rule == Grammar::RuleTrial || rule == Grammar::RuleClause;
}

bool is_closer(std::size_t type) {
  return type == Grammar::RBRACE || type == Grammar::RBRACKET || type == Grammar::RPAREN;
}

/// Words that people start a declaration with, although no declaration starts with them.
bool is_misplaced(std::size_t type) {
  return type == Grammar::FN || type == Grammar::CONST || type == Grammar::FUZZ;
}

bool has(const IntervalSet& set, std::size_t type) { return set.contains(type); }

/// Reports an error in the language's terms, and skips the rest of the item that holds it. Items
/// are told apart by indentation, which survives a missing bracket.
class Reporter : public antlr4::DefaultErrorStrategy {
 public:
  Reporter(const Sources& sources, FileId file, Diagnostics& diagnostics)
      : sources_(sources), file_(file), diagnostics_(diagnostics) {}

  /// Gathers what each optional part at this token could have taken.
  void sync(Parser* parser) override {
    if (parser->getCurrentToken() != gathered_at_) gathered_.clear();
    gathered_at_ = parser->getCurrentToken();
    gathered_.addAll(parser->getExpectedTokens());
  }

  Token* recoverInline(Parser* parser) override { throw antlr4::InputMismatchException(parser); }

  void reportError(Parser* parser, const antlr4::RecognitionException& error) override {
    Token* const found = error.getOffendingToken();
    if (unwinding_) return;
    unwinding_ = true;
    offending_ = found->getTokenIndex();
    // An item that does not start where parsing resumed is the same mistake, still being skipped.
    if (resumed_at_ != offending_) report(*parser, found, expected(*parser, error));
  }

  void recover(Parser* parser, std::exception_ptr error) override {
    const antlr4::ParserRuleContext* const item = parser->getContext();
    const bool is_declaration = item->getRuleIndex() == Grammar::RuleDeclaration;
    if (!is_item(item->getRuleIndex()) || !(is_declaration || starts_line(*parser, item->start))) {
      std::rethrow_exception(error);
    }
    antlr4::TokenStream& tokens = *parser->getTokenStream();
    tokens.seek(offending_);
    while (tokens.LA(1) != Token::EOF && !follows(*parser, *item, tokens.LT(1))) tokens.consume();
    const bool is_new_mistake = tokens.index() != offending_ && is_misplaced(tokens.LA(1));
    resumed_at_ = is_new_mistake ? std::nullopt : std::optional(tokens.index());
    unwinding_ = false;
  }

 private:
  static Token* previous(Parser& parser, const Token* token) {
    const std::size_t index = token->getTokenIndex();
    return index == 0 ? nullptr : parser.getTokenStream()->get(index - 1);
  }

  static bool starts_line(Parser& parser, const Token* token) {
    const Token* const before = previous(parser, token);
    return before == nullptr || before->getLine() != token->getLine();
  }

  /// Whether `token` comes after the item, rather than inside it.
  static bool follows(Parser& parser, const antlr4::ParserRuleContext& item, const Token* token) {
    if (token == item.start || !starts_line(parser, token)) return false;
    const std::size_t column = token->getCharPositionInLine();
    const std::size_t indentation = item.start->getCharPositionInLine();
    if (column < indentation) return true;
    if (column > indentation) return false;
    return has(first(parser, item.getRuleIndex()), token->getType()) ||
           (item.getRuleIndex() == Grammar::RuleDeclaration && is_misplaced(token->getType()));
  }

  static const IntervalSet& first(Parser& parser, std::size_t rule) {
    return parser.getATN().nextTokens(parser.getATN().ruleToStartState[rule]);
  }

  IntervalSet expected(Parser& parser, const antlr4::RecognitionException& error) const {
    const auto* const dead_end = dynamic_cast<const antlr4::NoViableAltException*>(&error);
    IntervalSet tokens;
    if (dead_end != nullptr && dead_end->getStartToken() != error.getOffendingToken()) {
      for (const auto& config : dead_end->getDeadEndConfigs()->configs) {
        tokens.addAll(parser.getATN().nextTokens(config->state));
      }
      return tokens;
    }
    tokens = error.getExpectedTokens();
    if (gathered_at_ == error.getOffendingToken()) tokens.addAll(gathered_);
    return tokens;
  }

  static std::string describe(Parser& parser, IntervalSet tokens) {
    // Whatever only continues a finished operand is rarely what is missing.
    if (has(tokens, Grammar::AS)) {
      tokens = tokens.subtract(first(parser, Grammar::RuleInfix));
      for (const std::size_t type : {Grammar::AS, Grammar::DOT, Grammar::LBRACKET, Grammar::PATH,
                                     Grammar::LPAREN, Grammar::UNTIL}) {
        if (type != Grammar::UNTIL || !has(tokens, Grammar::THROUGH)) tokens.remove(type);
      }
    }
    if (has(tokens, Grammar::EXPECT)) {
      for (const std::size_t type : {Grammar::SEMICOLON, Grammar::CTX}) tokens.remove(type);
    }
    std::vector<std::string> parts;
    const IntervalSet all = tokens;
    for (const Phrase& phrase : kPhrases) {
      const IntervalSet& starts = first(parser, phrase.rule);
      const bool only_name_fits = phrase.rule == Grammar::RuleType && has(all, Grammar::RPAREN);
      if (only_name_fits || !starts.subtract(tokens).isEmpty()) continue;
      parts.emplace_back(phrase.text);
      tokens = tokens.subtract(starts);
    }
    for (const auto type : tokens.toList()) {
      if (type < 0) continue;
      const std::string_view literal = parser.getVocabulary().getLiteralName(type);
      if (type == Grammar::STRING) parts.emplace_back("text in double quotes");
      if (type == Grammar::DEC) parts.emplace_back("a number");
      if (!literal.empty())
        parts.push_back(fmt::format("`{}`", literal.substr(1, literal.size() - 2)));
    }
    return join_alternatives(parts);
  }

  void report(Parser& parser, const Token* found, const IntervalSet& wanted) {
    Span span = span_of(file_, found);
    const std::string text = printable(first_characters(sources_.text(span), kLongestQuote));
    switch (found->getType()) {
      case Grammar::OPEN_STRING:
        diagnostics_.error("V71", span, "this string is never closed");
        return;
      case Grammar::OPEN_COMMENT:
        diagnostics_.error("V71", span, "this comment is never closed").help("end it with `*/`");
        return;
      case Grammar::STRAY:
        diagnostics_.error("V71", span, "{} is allowed only in strings and comments",
                           character_name(text));
        return;
      default: break;
    }
    const bool at_end = found->getType() == Token::EOF;
    const Token* const before = previous(parser, found);
    // What is missing at the end of a line is shown there, not on the line that reveals it.
    const bool lacks_semicolon = has(wanted, Grammar::SEMICOLON) && !has(wanted, Grammar::RBRACE) &&
                                 !has(wanted, Grammar::EXPECT) && starts_line(parser, found);
    if (before != nullptr && (at_end || lacks_semicolon)) {
      span.begin = span.end = span_of(file_, before).end;
    }
    diagnostics_
        .error("V71", span, "expected {}, found {}", describe(parser, wanted),
               at_end ? "the end of the file" : fmt::format("`{}`", text))
        .help(hint(found->getType(), text, wanted));
  }

  static std::string hint(std::size_t found, const std::string& text, const IntervalSet& wanted) {
    if (found == Grammar::FUZZ && has(wanted, Grammar::ENTITY)) {
      return "`fuzz` is an instance: write a `property`, and put `fuzz { ... }` inside it";
    }
    if (found == Grammar::FN) return "a function is declared with `pure fn`";
    if (found == Grammar::CONST && has(wanted, Grammar::ENTITY)) {
      return "a `const` belongs in an entity or a library";
    }
    if (found == Grammar::SEMICOLON && !has(wanted, Grammar::DEC)) return "remove the `;`";
    if (found == Grammar::ASSIGN && has(wanted, Grammar::EQUAL)) return "compare with `==`";
    if (is_closer(found) || found >= Grammar::ACTION_WORD) return "";
    const bool starts_item = has(wanted, Grammar::RBRACE) || has(wanted, Grammar::RBRACKET);
    if (has(wanted, Grammar::IDENT) && !starts_item) {
      return fmt::format("`{}` is a reserved word, so it cannot be a name", text);
    }
    return "";
  }

  static constexpr std::size_t kLongestQuote = 40;

  const Sources& sources_;
  FileId file_;
  Diagnostics& diagnostics_;
  IntervalSet gathered_;
  const Token* gathered_at_ = nullptr;
  std::size_t offending_ = 0;
  std::optional<std::size_t> resumed_at_;
  bool unwinding_ = false;
};

}  // namespace

void report_syntax_errors(Grammar& parser, const Sources& sources, FileId file,
                          Diagnostics& diagnostics) {
  constexpr std::size_t kMostErrors = 50;
  parser.reset();
  parser.setErrorHandler(std::make_shared<Reporter>(sources, file, diagnostics));
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::LL);
  const std::size_t limit = diagnostics.error_count() + kMostErrors;
  while (parser.getCurrentToken()->getType() != Token::EOF && diagnostics.error_count() < limit) {
    parser.declaration();
  }
}

}  // namespace cambrian::syntax
