#include "strength/written.h"

#include <cctype>

#include "ir/walk.h"

namespace cambrian::strength {

bool serves_tests(const Sources& sources, const ir::Declaration& declared) {
  const std::string& name = sources[declared.span.file].name();
  return name.ends_with(".test.cam") || name.ends_with(".fuzz.cam") ||
         name.ends_with(".invariant.cam");
}

std::vector<ir::FunctionId> deployed_functions(const checked::Program& program,
                                               const Sources& sources) {
  const ir::Module& ir = program.module;
  ir::Exprs roots;
  for (const checked::Route& route : program.routes) {
    if (!serves_tests(sources, ir[route.id])) append(roots, roots_of(route));
  }
  std::vector<ir::FunctionId> functions = ir::functions_reached(ir, roots);
  std::erase_if(functions, [&](ir::FunctionId id) { return ir[id].span == Span{}; });
  return functions;
}

std::optional<Span> operator_span(const ir::Module& ir, const Sources& sources,
                                  const ir::Expr& expr) {
  const auto* const primitive = expr.as<ir::Primitive>();
  if (primitive == nullptr || expr.operands.size() != 2) return std::nullopt;
  const Span left = ir[expr.operands[0]].span;
  const Span right = ir[expr.operands[1]].span;
  if (left.file != expr.span.file || right.file != left.file || left.begin < expr.span.begin ||
      left.end >= right.begin || right.end > expr.span.end) {
    return std::nullopt;
  }
  // The end of a block lies outside the span of its value.
  const std::string_view gap = sources.text({left.file, left.end, right.begin});
  const std::size_t at = gap.find_first_not_of(")} \t\n");
  const std::string_view symbol = ir::spelling(primitive->op);
  if (at == std::string_view::npos || !gap.substr(at).starts_with(symbol)) return std::nullopt;
  const auto begin = static_cast<std::uint32_t>(left.end + at);
  return Span{left.file, begin, static_cast<std::uint32_t>(begin + symbol.size())};
}

bool begins_with_word(const Sources& sources, Span span, std::string_view word) {
  const std::string_view text = sources.text(span);
  if (!text.starts_with(word)) return false;
  const char next = text.size() > word.size() ? text[word.size()] : ' ';
  return next != '_' && std::isalnum(static_cast<unsigned char>(next)) == 0;
}

bool is_from_clause(const ir::Module& ir, const ir::Require& guard) {
  const ir::Expr& condition = ir[guard.condition];
  return condition.is(ir::Op::logical_or) &&
         ir[condition.operands[0]].node ==
             ir::ExprNode{ir::ContextRef{ir::ContextField::skips_from}};
}

}  // namespace cambrian::strength
