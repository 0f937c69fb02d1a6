#pragma once

#include <functional>
#include <optional>

#include "ir/module.h"

/// Passes over the core that do not care what each node means.
namespace cambrian::ir {

/// Visits an expression and then all below it, but not the bodies of the functions that it applies.
void walk(const Module& ir, ExprId root, const std::function<void(const Expr&)>& visit);

/// The locals that the expression reads and does not bind itself.
Set<LocalId> free_locals(const Module& ir, ExprId root);

bool same_expression(const Module& ir, ExprId a, ExprId b);
bool same_expressions(const Module& ir, const Exprs& a, const Exprs& b);

/// A copy in which each expression that `replace` has an answer for is replaced, outermost first.
ExprId rewrite(Module& ir, ExprId root,
               const std::function<std::optional<ExprId>(ExprId)>& replace);

/// A copy of `id` with other operands, or `id` itself if they are the same.
ExprId with_operands(Module& ir, ExprId id, Exprs operands);

/// Visits each statement, and after an `If` those inside it.
void walk(const Block& block, const std::function<void(const Stmt&)>& visit);

/// Visits the expressions that a statement or step holds directly, in order of evaluation.
void for_each_operand(Stmt& stmt, const std::function<void(ExprId&)>& visit);
void for_each_operand(Step& step, const std::function<void(ExprId&)>& visit);
Exprs operands_of(const Stmt& stmt);
Exprs operands_of(const Step& step);

/// The expressions that the statements or steps hold directly.
Exprs roots_of(const Block& block);
Exprs roots_of(const Case& body);

/// The functions that the expressions reach, each after those that it applies.
std::vector<FunctionId> functions_reached(const Module& ir, const Exprs& roots);

/// `roots`, and the bodies of the functions that they reach.
Exprs with_function_bodies(const Module& ir, Exprs roots);

/// All the code that a case can run.
struct Reach {
  Set<RouteId> routes;
  Set<FunctionId> functions;
  Exprs roots;  ///< Of its steps, the subject's defaults, and those routes and functions.
};
Reach reach_of(const Module& ir, const Case& test);

/// The place that a member, or a chain of lookups in one, reads.
std::optional<Place> place_of(const Module& ir, ExprId id);

}  // namespace cambrian::ir
