#include "strength/expression_mutants.h"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "ir/value.h"
#include "ir/walk.h"
#include "support/text.h"

namespace cambrian::strength {
namespace {

using ir::ExprId;
using ir::Op;

/// The two of a pair have the same precedence, or else the edit adds parentheses.
constexpr auto kOperatorChanges = std::to_array<std::pair<Op, Op>>({
    {Op::add, Op::subtract},
    {Op::subtract, Op::add},
    {Op::multiply, Op::divide},
    {Op::divide, Op::multiply},
    {Op::remainder, Op::divide},
    {Op::wrapping_add, Op::wrapping_subtract},
    {Op::wrapping_subtract, Op::wrapping_add},
    {Op::wrapping_multiply, Op::divide},
    {Op::bit_and, Op::bit_or},
    {Op::bit_or, Op::bit_and},
    {Op::bit_xor, Op::bit_or},
    {Op::shift_left, Op::shift_right},
    {Op::shift_right, Op::shift_left},
    {Op::equal, Op::unequal},
    {Op::unequal, Op::equal},
    {Op::less, Op::less_equal},
    {Op::less, Op::greater_equal},
    {Op::less_equal, Op::less},
    {Op::less_equal, Op::greater},
    {Op::greater, Op::greater_equal},
    {Op::greater, Op::less_equal},
    {Op::greater_equal, Op::greater},
    {Op::greater_equal, Op::less},
});

Span before(Span whole, Span part) { return {whole.file, whole.begin, part.begin}; }
Span after(Span whole, Span part) { return {whole.file, part.end, whole.end}; }

/// Whether a constant's place in the source shows it, and not a form that the checker expanded.
bool shows_constant(const ir::Module& ir, std::string_view text, const ir::Expr& expr) {
  if (text.empty()) return false;
  if (const auto* const named = expr.as<ir::ConstantRef>()) {
    return text.ends_with(ir[named->constant].name);
  }
  if (expr.type == ir::kBool) return text == "true" || text == "false";
  const bool is_path = text.find("::") != std::string_view::npos &&
                       text.find_first_of("( .") == std::string_view::npos;
  const bool is_negative = text.starts_with('-') && !expr.is_zero();
  const auto is_name = [](unsigned char c) { return c == '.' || std::isupper(c) != 0; };
  return is_path || is_negative ||
         (std::isdigit(static_cast<unsigned char>(text[0])) != 0 &&
          (text.starts_with("0x") || std::ranges::none_of(text, is_name)));
}

}  // namespace

void ExpressionMutator::mutate(ExprId id) {
  if (!seen_.insert(id).second) return;
  const ir::Expr& expr = ir_[id];
  for (const ExprId operand : expr.operands) mutate(operand);
  const std::string_view text = sources_.text(expr.span);
  if (const std::optional<Span> symbol = operator_span(ir_, sources_, expr)) {
    change_operator(id, *symbol);
  } else if (expr.is(Op::logical_not) && text.starts_with('!')) {
    keep_operand(id, 0, {expr.span.file, expr.span.begin + 1, expr.span.end}, "dropped the `!`");
  } else if (const std::optional<Word> value =
                 ir_[expr.type].is_word() ? ir_.known_word(id) : std::nullopt) {
    if (shows_constant(ir_, text, expr)) change_constant(id, *value);
  } else if (expr.as<ir::Text>() != nullptr &&
             text == fmt::format("\"{}\"", expr.as<ir::Text>()->bytes)) {
    fix(id, 0, {.span = expr.span, .replacement = R"("")", .change = "emptied the text"});
  } else if (const auto* const apply = expr.as<ir::Apply>()) {
    if (ir_[apply->function].span != Span{}) swap_arguments(expr.operands);
  } else if (expr.is(Op::map_insert) || expr.as<ir::AddressOf>() != nullptr) {
    swap_arguments(expr.operands);
  }
}

void ExpressionMutator::change_operator(ExprId id, Span symbol) {
  const ir::Expr& expr = ir_[id];
  const Op op = expr.as<ir::Primitive>()->op;
  const Span left = before(expr.span, symbol);
  const Span right = after(expr.span, symbol);
  if (op == Op::logical_and || op == Op::logical_or) {
    keep_operand(id, 0, left, fmt::format("dropped the right side of `{}`", ir::spelling(op)));
    keep_operand(id, 1, right, fmt::format("dropped the left side of `{}`", ir::spelling(op)));
  }
  for (const auto& [from, to] : kOperatorChanges) {
    if (from != op) continue;
    const bool regroups = op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
    out_.push_back(
        {.span = regroups ? expr.span : symbol,
         .replacement = regroups ? fmt::format("(({}) {} ({}))", trim(sources_.text(left)),
                                               ir::spelling(to), trim(sources_.text(right)))
                                 : std::string{ir::spelling(to)},
         .change = fmt::format("changed `{}` to `{}`", ir::spelling(from), ir::spelling(to)),
         .plant = [id, changed = to](checked::Program& program) {
           program.module.exprs[id].node = ir::Primitive{changed};
         }});
  }
}

void ExpressionMutator::change_constant(ExprId id, const Word& value) {
  const ir::Expr& expr = ir_[id];
  const ir::Type& type = ir_[expr.type];
  const std::string_view text = sources_.text(expr.span);
  const auto spelt = [&](const Word& other) {
    if (type.kind == ir::TypeKind::address) return "0x" + other.hex(1);
    if (type.kind != ir::TypeKind::integer || text == value.decimal()) {
      return ir::format_expression(ir_, expr.type, {.word = other});
    }
    return fmt::format("({} {} 1)", text, other == value + 1 ? '+' : '-');
  };
  const auto change_to = [&](const Word& other) {
    fix(id, other,
        {.span = expr.span,
         .replacement = spelt(other),
         .change = fmt::format("changed `{}` to `{}`", text, spelt(other))});
  };
  const bool is_largest = value == ir_.max_of(expr.type);
  if (!is_largest) change_to(value + 1);
  if (value != type.number.min() && (is_largest || type.kind == ir::TypeKind::integer)) {
    change_to(value - 1);
  }
}

void ExpressionMutator::fix(ExprId id, const Word& value, Mutant shown) {
  shown.plant = [id, value](checked::Program& program) {
    program.module.exprs[id].node = ir::Literal{value};
    program.module.exprs[id].operands.clear();
  };
  out_.push_back(std::move(shown));
}

void ExpressionMutator::keep_operand(ExprId id, std::size_t operand, Span written,
                                     std::string change) {
  out_.push_back({.span = ir_[id].span,
                  .replacement = std::string{trim(sources_.text(written))},
                  .change = std::move(change),
                  .plant = [id, kept = ir_[id].operands[operand]](checked::Program& program) {
                    program.module.exprs[id] = program.module[kept];
                  }});
}

void ExpressionMutator::swap_arguments(const ir::Exprs& arguments) {
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const ExprId first = arguments[i - 1];
    const ExprId second = arguments[i];
    const Span a = ir_[first].span;
    const Span b = ir_[second].span;
    if (ir_.type_of(first) != ir_.type_of(second) || a.file != b.file || a.end >= b.begin ||
        ir::same_expression(ir_, first, second)) {
      continue;
    }
    const std::string_view gap = sources_.text({a.file, a.end, b.begin});
    if (trim(gap) != ",") continue;
    out_.push_back(
        {.span = a.to(b),
         .replacement = fmt::format("{}{}{}", sources_.text(b), gap, sources_.text(a)),
         .change = fmt::format("swapped `{}` and `{}`", sources_.excerpt(a), sources_.excerpt(b)),
         .plant = [first, second](checked::Program& program) {
           std::swap(program.module.exprs[first], program.module.exprs[second]);
         }});
  }
}

}  // namespace cambrian::strength
