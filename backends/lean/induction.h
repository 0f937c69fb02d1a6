#pragma once

#include "lean/cases.h"

namespace cambrian::lean {

/// Defines what the tactic `auto` adds to an invariant's checks to make them inductive: `stable`,
/// what no move changes, and `lemmas`, the checks of the other invariants of its entities. Both are
/// proved along with the checks, and never assumed.
void write_induction_hints(Writer& out, Model& model, const ir::Theorem& theorem,
                           CaseWriter& writer);

}  // namespace cambrian::lean
