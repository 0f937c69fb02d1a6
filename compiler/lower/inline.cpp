#include "lower/inline.h"

#include "ir/walk.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;

/// Larger calls stay calls, so that inlining cannot grow a program exponentially.
constexpr std::uint32_t kLargestInlined = 2000;

/// A copy of a function's body in which every local is a new one.
ExprId copy_body(ir::Module& ir, ExprId root, Map<ir::LocalId, ir::LocalId>& renamed) {
  return ir::rewrite(ir, root, [&](ExprId id) -> std::optional<ExprId> {
    const ir::Expr& expr = ir[id];
    if (const auto* const read = expr.as<ir::LocalRef>())
      return ir.read(renamed.at(read->local), expr.span);
    const auto* const let = expr.as<ir::Let>();
    if (let == nullptr) return std::nullopt;
    const ir::Bind bound = ir.bind(ir[let->local].name, copy_body(ir, expr.operands[0], renamed));
    renamed[let->local] = bound.local;
    return ir.let({bound}, copy_body(ir, expr.operands[1], renamed));
  });
}

}  // namespace

bool passes_maps(const ir::Module& ir, ir::FunctionId id) {
  return ir.is_map(ir[id].result) || std::ranges::any_of(ir[id].parameters, [&](ir::LocalId p) {
           return ir.is_map(ir[p].type);
         });
}

ExprId inline_map_functions(ir::Module& ir, ExprId root) {
  return ir::rewrite(ir, root, [&](ExprId id) -> std::optional<ExprId> {
    const ir::Expr& expr = ir[id];
    const auto* const apply = expr.as<ir::Apply>();
    if (apply == nullptr || !passes_maps(ir, apply->function) ||
        expr.facts.size > kLargestInlined) {
      return std::nullopt;
    }
    const ir::Function& function = ir[apply->function];
    Map<ir::LocalId, ir::LocalId> renamed;
    std::vector<ir::Bind> arguments;
    for (std::size_t i = 0; i < expr.operands.size(); ++i) {
      arguments.push_back(ir.bind(ir[function.parameters[i]].name, expr.operands[i]));
      renamed[function.parameters[i]] = arguments.back().local;
    }
    return inline_map_functions(ir, ir.let(arguments, copy_body(ir, function.body, renamed)));
  });
}

}  // namespace cambrian::lower
