#pragma once

#include <functional>
#include <optional>

#include "ir/module.h"

/// Passes over the core that do not care what each node means.
namespace cambrian::ir {

/// Visits an expression and then all below it, but not the bodies of the functions that it applies.
void walk(const Module& ir, ExprId root, const std::function<void(const Expr&)>& visit);

/// The locals that a node binds for its operands.
std::vector<LocalId> locals_bound(const Round& round);
std::vector<LocalId> locals_bound(const Expr& expr);
/// The locals that steps draw, bind or get as results.
std::vector<LocalId> locals_bound(const Steps& steps);
std::vector<LocalId> locals_of(const std::vector<Input>& inputs);
/// The locals that the expression reads and does not bind itself.
Set<LocalId> free_locals(const Module& ir, ExprId root);
Set<LocalId> free_locals(const Module& ir, const Exprs& roots);

bool same_expression(const Module& ir, ExprId a, ExprId b);
bool same_expressions(const Module& ir, const Exprs& a, const Exprs& b);
bool same_selector(const Module& ir, const Selector& a, const Selector& b);
bool same_place(const Module& ir, const Place& a, const Place& b);

/// A copy in which each expression that `replace` has an answer for is replaced, outermost first.
ExprId rewrite(Module& ir, ExprId root,
               const std::function<std::optional<ExprId>(ExprId)>& replace);

/// A copy of `id` with other operands, or `id` itself if they are the same.
ExprId with_operands(Module& ir, ExprId id, Exprs operands);

/// The blocks directly inside a statement.
std::vector<Block*> blocks_in(Stmt& stmt);
/// Visits each statement, and then those inside it.
void walk(const Block& block, const std::function<void(const Stmt&)>& visit);

/// Visits the expressions that a statement or step holds directly, in order of evaluation.
void for_each_operand(Stmt& stmt, const std::function<void(ExprId&)>& visit);
void for_each_operand(Step& step, const std::function<void(ExprId&)>& visit);
Exprs operands_of(const Stmt& stmt);
Exprs operands_of(const Step& step);

/// The steps of a case and then, for an invariant, those of each action and the checks.
std::vector<const Step*> all_steps(const Case& body);

/// The expressions that the statements or steps hold directly.
Exprs roots_of(const Block& block);
Exprs roots_of(const Steps& steps);
Exprs roots_of(const Case& body);

/// The functions that the expressions reach, each after those that it applies.
std::vector<FunctionId> functions_reached(const Module& ir, const Exprs& roots);

/// `roots`, and the bodies of the functions that they reach.
Exprs with_function_bodies(const Module& ir, Exprs roots);

/// The step from an expression's first operand to a part of it, if that is what it is.
std::optional<Selector> selector_of(const Module& ir, const Expr& expr);
/// The place that a member, or a chain of keys, positions and fields in one, reads. Its operands
/// may fail, and its positions may be out of bounds.
std::optional<Place> place_of(const Module& ir, ExprId id);
/// The place that a `Write`, an `Erase` or a `Push` changes, or null.
const Place* place_changed(const Stmt& stmt);

}  // namespace cambrian::ir
