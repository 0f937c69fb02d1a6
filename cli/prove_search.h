#pragma once

#include "cli/compilation.h"
#include "cli/prove.h"
#include "search/plan.h"

/// The built-in engine's part in `cambrian prove`.
namespace cambrian::cli {

/// The theorem as a test whose inputs range over their whole types.
ir::Test test_of(const ir::Theorem& theorem);

enum class Effort : std::uint8_t { quick, long_search };

/// Looks for a counterexample, and adds what it finds to the proof's search.
void search_theorem(const Compilation& c, Proof& proof, Effort effort, search::Control& control);

/// What that search depends on besides the theorem, as text.
std::string search_inputs(const Compilation& c, const Proof& proof);

/// What a person should know about a proof's reach, as clauses that follow "assuming".
std::vector<std::string> assumptions_of(const ir::Module& ir, const Proof& proof);

}  // namespace cambrian::cli
