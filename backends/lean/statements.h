#pragma once

#include "lean/cases.h"

/// The theorems of a module, each known by its position there.
namespace cambrian::lean {

/// What the model must hold to state the theorem, and to try its proof.
void extend_for(Extent& extent, const ir::Module& ir, std::size_t theorem);

/// What the claim says of each case.
std::string_view predicate_for(const ir::Theorem& theorem);
/// Defines `name`: that the predicate is true of the case for all inputs.
void write_claim(Writer& out, CaseWriter& writer, const std::string& name,
                 std::string_view predicate);
/// Defines the theorem's case, and its claim.
void write_statement(Writer& out, Model& model, std::size_t theorem, bool with_hints);

/// The tactic that tries to prove the claim, or that its assumptions never hold.
std::string_view tactic_for(const ir::Module& ir, const ir::Theorem& theorem);

}  // namespace cambrian::lean
