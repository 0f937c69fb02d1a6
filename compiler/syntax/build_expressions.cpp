#include "syntax/ast_builder.h"

namespace cambrian::syntax {
namespace {

using ast::BinaryOp;
using ast::Expr;
using Kind = ast::Pattern::Kind;

}  // namespace

Span AstBuilder::span(const antlr4::ParserRuleContext* c) const {
  return span(c->start).to(span(c->stop));
}

ast::Name AstBuilder::word(const antlr4::Token* token) const {
  return {.text = sources_.text(span(token)), .span = span(token)};
}

ast::Name AstBuilder::quoted(const antlr4::Token* token) const {
  ast::Name name = word(token);
  name.text.remove_prefix(name.text.find('"') + 1);
  name.text.remove_suffix(1);
  return name;
}

Word AstBuilder::number(const antlr4::Token* token) {
  const std::string_view text = word(token).text;
  const auto value = token->getType() == Grammar::DEC
                         ? Word::parse(text, 10)
                         : Word::parse(text.substr(2), token->getType() == Grammar::HEX ? 16 : 2);
  constexpr std::ptrdiff_t kLongestHex = 2 + 64;
  if (!value) {
    diagnostics_.error("V77", span(token), "this number is above 2^256 - 1");
  } else if (token->getType() == Grammar::HEX &&
             std::ssize(text) - std::ranges::count(text, '_') > kLongestHex) {
    diagnostics_.error("V77", span(token), "a hex number has at most 64 digits");
  }
  return value.value_or(0);
}

const Expr* AstBuilder::add(Span where, Node node) {
  program_.expressions.push_back({.span = where, .node = std::move(node)});
  return &program_.expressions.back();
}

const Expr* AstBuilder::literal(const antlr4::Token* token) {
  switch (const std::size_t type = token->getType()) {
    case Grammar::TRUE:
    case Grammar::FALSE: return add(span(token), ast::Boolean{type == Grammar::TRUE});
    case Grammar::STRING:
    case Grammar::BYTES:
      return add(span(token),
                 ast::Text{.undecoded = quoted(token).text, .is_bytes = type == Grammar::BYTES});
    default: return add(span(token), ast::Number{number(token)});
  }
}

ast::Name AstBuilder::build(Grammar::NameContext* c) { return word(c->start); }

ast::Type AstBuilder::build(Grammar::TypeContext* c) {
  return {.span = span(c), .name = build_or_empty(c->id), .arguments = build_all(c->parts)};
}

ast::Pattern AstBuilder::build(Grammar::PatternContext* c) {
  ast::Pattern pattern{
      .span = span(c), .name = build_or_empty(c->id), .parts = build_all(c->parts)};
  switch (c->start->getType()) {
    case Grammar::UNDERSCORE: break;
    case Grammar::NONE: pattern.kind = Kind::none; break;
    case Grammar::SOME: pattern.kind = Kind::some; break;
    case Grammar::LPAREN:
      if (pattern.parts.size() == 1) return pattern.parts[0];
      pattern.kind = Kind::tuple;
      break;
    default: pattern.kind = Kind::name;
  }
  return pattern;
}

ast::Binding AstBuilder::build(Grammar::ArmContext* c) {
  Grammar::ArmTestContext* const test = c->armTest();
  ast::Pattern pattern{
      .span = span(test), .name = build_or_empty(test->id), .parts = build_all(test->parts)};
  const std::size_t first = test->start->getType();
  if (test->alternative != nullptr) {
    pattern.kind = Kind::variant;
    pattern.literal = add(span(test), ast::Path{{pattern.name, build(test->alternative)}});
  } else if (test->id != nullptr) {
    pattern.kind = Kind::name;
  } else if (first == Grammar::NONE || first == Grammar::SOME) {
    pattern.kind = first == Grammar::NONE ? Kind::none : Kind::some;
  } else if (first != Grammar::UNDERSCORE) {
    pattern.kind = Kind::literal;
    pattern.literal = literal(test->start);
  }
  return {.pattern = std::move(pattern), .value = build(c->value())};
}

ast::Binding AstBuilder::build(Grammar::BindingContext* c) {
  return {.pattern = build(c->pattern()), .value = build(c->value())};
}

ast::Field AstBuilder::build(Grammar::FieldContext* c) {
  return {.name = build(c->id), .value = build(c->value())};
}

ast::Exprs AstBuilder::build(Grammar::ActualsContext* c) { return build_all(c->items); }

const Expr* AstBuilder::build(Grammar::ValueContext* c) {
  switch (c->start->getType()) {
    case Grammar::IF: return build(c->choice());
    case Grammar::MATCH:
      return add(span(c), ast::Match{.subject = build(c->expr()), .arms = build_all(c->arms)});
    case Grammar::FOR:
      return add(span(c), ast::For{.patterns = build_all(c->patterns),
                                   .source = build(c->plain),
                                   .body = build(c->body)});
    case Grammar::BAR:
      return add(span(c),
                 ast::Closure{.patterns = build_all(c->patterns), .body = build(c->value())});
    default: break;
  }
  if (c->plain != nullptr) return build(c->plain);
  if (c->body != nullptr) return build(c->body);
  return add(span(c),
             ast::RecordLiteral{.name = build(c->id), .fields = build_all(c->fields()->items)});
}

const Expr* AstBuilder::build(Grammar::ChoiceContext* c) {
  return add(span(c), ast::If{.condition = build(c->condition),
                              .then = build(c->body),
                              .otherwise = c->chained != nullptr ? build(c->chained)
                                                                 : build_or_empty(c->otherwise)});
}

const Expr* AstBuilder::build(Grammar::BlockContext* c) {
  if (c->bindings.empty()) return build(c->result);
  return add(span(c), ast::Block{.bindings = build_all(c->bindings), .result = build(c->result)});
}

const Expr* AstBuilder::build(Grammar::SpanContext* c) {
  if (c->high == nullptr) return build(c->low);
  return add(span(c), ast::Range{.low = build(c->low), .high = build(c->high)});
}

AstBuilder::Operator AstBuilder::binary_operator(const antlr4::ParserRuleContext* c) {
  const Span where = span(c);
  if (c->start != c->stop && where.end - where.begin != 2) {
    diagnostics_.error("V71", where, "this operator cannot have a gap in it")
        .help(fmt::format("write `>{}`", word(c->stop).text));
  }
  const auto is = [&](BinaryOp op, int precedence) {
    return Operator{.op = op, .precedence = precedence, .span = where};
  };
  switch (c->stop->getType()) {
    case Grammar::OR: return is(BinaryOp::logical_or, 1);
    case Grammar::AND: return is(BinaryOp::logical_and, 2);
    case Grammar::BAR: return is(BinaryOp::bit_or, 3);
    case Grammar::CARET: return is(BinaryOp::bit_xor, 4);
    case Grammar::AMPERSAND: return is(BinaryOp::bit_and, 5);
    case Grammar::EQUAL: return is(BinaryOp::equal, 6);
    case Grammar::UNEQUAL: return is(BinaryOp::unequal, 6);
    case Grammar::LESS: return is(BinaryOp::less, 7);
    case Grammar::LESS_EQUAL: return is(BinaryOp::less_equal, 7);
    case Grammar::ASSIGN: return is(BinaryOp::greater_equal, 7);
    case Grammar::GREATER:
      return c->start == c->stop ? is(BinaryOp::greater, 7) : is(BinaryOp::shift_right, 8);
    case Grammar::SHIFT_LEFT: return is(BinaryOp::shift_left, 8);
    case Grammar::PLUS: return is(BinaryOp::add, 9);
    case Grammar::MINUS: return is(BinaryOp::subtract, 9);
    case Grammar::WRAP_PLUS: return is(BinaryOp::wrapping_add, 9);
    case Grammar::WRAP_MINUS: return is(BinaryOp::wrapping_subtract, 9);
    case Grammar::STAR: return is(BinaryOp::multiply, 10);
    case Grammar::SLASH: return is(BinaryOp::divide, 10);
    case Grammar::PERCENT: return is(BinaryOp::remainder, 10);
    default: return is(BinaryOp::wrapping_multiply, 10);
  }
}

const Expr* AstBuilder::apply_precedence(const ast::Exprs& operands,
                                         const std::vector<Operator>& operators) {
  ast::Exprs values{operands[0]};
  std::vector<Operator> pending;
  const auto reduce = [&](int precedence) {
    for (; !pending.empty() && pending.back().precedence >= precedence; pending.pop_back()) {
      const Expr* const right = values.back();
      values.pop_back();
      values.back() =
          add(values.back()->span.to(right->span), ast::Binary{.op = pending.back().op,
                                                               .op_span = pending.back().span,
                                                               .left = values.back(),
                                                               .right = right});
    }
  };
  for (std::size_t i = 0; i < operators.size(); ++i) {
    reduce(operators[i].precedence);
    pending.push_back(operators[i]);
    values.push_back(operands[i + 1]);
  }
  reduce(0);
  return values[0];
}

const Expr* AstBuilder::build(Grammar::ExprContext* c) {
  if (c->operators.empty()) return build(c->operands[0]);
  return apply_precedence(build_all(c->operands),
                          map_each(c->operators, [&](auto* op) { return binary_operator(op); }));
}

const Expr* AstBuilder::with_suffix(const Expr* base, Grammar::SuffixContext* c) {
  const Span where = base->span.to(span(c));
  if (c->key != nullptr) return add(where, ast::Index{.base = base, .key = build(c->key)});
  if (c->arguments == nullptr) return add(where, ast::Select{.base = base, .field = word(c->stop)});
  return add(
      where,
      ast::MethodCall{.receiver = base, .method = build(c->id), .arguments = build(c->arguments)});
}

const Expr* AstBuilder::build(Grammar::OperandContext* c) {
  const Expr* result = build(c->base);
  for (auto* const suffix : c->suffixes) result = with_suffix(result, suffix);
  for (std::size_t i = c->prefixes.size(); i-- > 0;) {
    const std::size_t prefix = c->prefixes[i]->getType();
    if (prefix == Grammar::STAR) continue;
    const auto op = prefix == Grammar::BANG ? ast::UnaryOp::logical_not : ast::UnaryOp::negate;
    result = add(span(c->prefixes[i]).to(result->span), ast::Unary{.op = op, .operand = result});
  }
  for (auto* const type : c->casts) {
    result = add(result->span.to(span(type)), ast::Cast{.operand = result, .type = build(type)});
  }
  return result;
}

const Expr* AstBuilder::build(Grammar::AtomContext* c) {
  const Span where = span(c);
  if (!c->path.empty()) {
    if (c->arguments == nullptr) return add(where, ast::Path{build_all(c->path)});
    if (!c->types.empty() && build(c->path[0]).text != "gosh") {
      diagnostics_.error("V71", span(c->types[0]), "only a `gosh::` function takes type arguments");
    }
    return add(where, ast::Call{.path = build_all(c->path), .arguments = build(c->arguments)});
  }
  switch (c->start->getType()) {
    case Grammar::NONE: return add(where, ast::Optional{nullptr});
    case Grammar::SOME: return add(where, ast::Optional{build(c->items[0])});
    case Grammar::CARET: return add(where, ast::NextValue{build(c->id)});
    case Grammar::AT:
      return add(where, ast::MacroCall{.macro = build(c->id), .arguments = build(c->arguments)});
    case Grammar::LPAREN:
      if (c->items.size() > 1) return add(where, ast::Tuple{build_all(c->items)});
      // The parentheses join the span, so that spans built from it are balanced.
      return add(where, build(c->items[0])->node);
    case Grammar::LBRACE: return add(where, ast::MapLiteral{});
    case Grammar::ARRAY: return add(where, ast::Array{build(c->arguments)});
    case Grammar::ADDRESS_OF:
      return add(where, ast::AddressOf{.entity = build(c->id), .arguments = build(c->arguments)});
    case Grammar::CAM_ENCODE: return add(where, ast::Encode{});
    default: return literal(c->start);
  }
}

}  // namespace cambrian::syntax
