#include <charconv>

#include "check/builtins.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using ir::Op;

constexpr std::size_t kWidest = 1000;

struct Placeholder {
  std::size_t width = 0;
  bool with_zeros = false;
};

/// Reads what stands between the braces.
std::optional<Placeholder> read_placeholder(std::string_view text) {
  Placeholder found;
  if (text.empty()) return found;
  if (text.size() < 2 || text[0] != ':') return std::nullopt;
  found.with_zeros = text[1] == '0';
  const auto [end, problem] = std::from_chars(text.begin() + 1, text.end(), found.width);
  if (end != text.end() || problem != std::errc{} || found.width > kWidest) return std::nullopt;
  return found;
}

/// The texts around the placeholders, and those.
struct Template {
  std::vector<std::string> texts{1};
  std::vector<Placeholder> placeholders;
};

std::optional<Template> read_template(std::string_view rest) {
  Template found;
  while (!rest.empty()) {
    const bool is_brace = rest[0] == '{' || rest[0] == '}';
    if (!is_brace || (rest.size() > 1 && rest[1] == rest[0])) {
      found.texts.back() += rest[0];
      rest.remove_prefix(is_brace ? 2 : 1);
      continue;
    }
    const std::size_t end = rest.find('}');
    if (end == 0 || end == std::string_view::npos) return std::nullopt;
    const std::optional<Placeholder> placeholder = read_placeholder(rest.substr(1, end - 1));
    if (!placeholder) return std::nullopt;
    found.placeholders.push_back(*placeholder);
    found.texts.emplace_back();
    rest.remove_prefix(end + 1);
  }
  return found;
}

ExprId shown(ExprChecker& checker, const ast::Expr* given, Placeholder how) {
  Context& c = checker.context();
  const ExprId value = with_default_type(c, checker.infer(given));
  const ExprId width = c.ir.literal(ir::kU256, how.width);
  if (c.kind_of(value) == ir::TypeKind::integer) {
    return c.ir.primitive(Op::decimal, {value, width, c.ir.truth(how.with_zeros)}, given->span);
  }
  if (c.ir.type_of(value) == ir::kString && !how.with_zeros) {
    return how.width == 0 ? value : c.ir.primitive(Op::pad, {value, width}, given->span);
  }
  if (!c.is_invalid(value)) {
    c.diags.error("V85", given->span, "this placeholder takes an integer{}, not {}",
                  how.with_zeros ? "" : " or a `String`", c.describe(c.ir.type_of(value)));
  }
  return c.invalid();
}

}  // namespace

ExprId check_format(const BuiltinCall& call) {
  Context& c = call.checker.context();
  const auto* const text =
      call.given.empty() ? nullptr : std::get_if<ast::Text>(&call.given[0]->node);
  if (text == nullptr || text->is_bytes) {
    c.diags.error("V85", call.span, "`format` takes a string literal first");
    return c.invalid();
  }
  const auto* const decoded = c.ir[call.checker.infer(call.given[0])].as<ir::Text>();
  const std::optional<Template> written = read_template(decoded == nullptr ? "" : decoded->bytes);
  if (!written) {
    c.diags.error("V85", call.given[0]->span, "a brace here is not part of a placeholder")
        .help(fmt::format("write `{{}}`, `{{:5}}` or `{{:05}}`, with a width up to {}, or `{{{{` "
                          "and `}}}}` for a brace",
                          kWidest));
    return c.invalid();
  }
  if (written->placeholders.size() != call.given.size() - 1) {
    c.diags.error("V85", call.span, "this has {} and {}",
                  counted(written->placeholders.size(), "placeholder"),
                  counted(call.given.size() - 1, "value"));
    return c.invalid();
  }
  ir::Exprs pieces;
  for (std::size_t i = 0; i < written->texts.size(); ++i) {
    if (i > 0) pieces.push_back(shown(call.checker, call.given[i], written->placeholders[i - 1]));
    if (!written->texts[i].empty())
      pieces.push_back(c.ir.text(ir::kString, written->texts[i], call.span));
  }
  if (c.any_invalid(pieces)) return c.invalid();
  if (pieces.size() > 1) return c.ir.primitive(Op::concat, std::move(pieces), call.span);
  return pieces.empty() ? c.ir.literal(ir::kString, 0, call.span) : pieces[0];
}

}  // namespace cambrian::check
