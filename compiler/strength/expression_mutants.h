#pragma once

#include "strength/mutants.h"

namespace cambrian::strength {

/// Finds the mutants that change only an expression.
class ExpressionMutator {
 public:
  ExpressionMutator(const ir::Module& ir, const Sources& sources, std::vector<Mutant>& out)
      : ir_(ir), sources_(sources), out_(out) {}

  /// Of the expression, and of those below it.
  void mutate(ir::ExprId id);
  /// Swaps each two neighbours of one type in a written list.
  void swap_arguments(const ir::Exprs& arguments);
  /// Completes a mutant that makes an expression a literal.
  void fix(ir::ExprId id, const Word& value, Mutant shown);

 private:
  void change_operator(ir::ExprId id, Span symbol);
  void change_constant(ir::ExprId id, const Word& value);
  void keep_operand(ir::ExprId id, std::size_t operand, Span written, std::string change);

  const ir::Module& ir_;
  const Sources& sources_;
  std::vector<Mutant>& out_;
  Set<ir::ExprId> seen_;
};

}  // namespace cambrian::strength
