#pragma once

#include "check/program.h"
#include "ir/verdict.h"
#include "support/diagnostics.h"

/// Warnings about tests that pass without showing anything.
namespace cambrian::strength {

/// Expectations that cannot be false, and properties that have none.
void warn_of_empty_claims(const checked::Program& program, Diagnostics& diagnostics);

/// Routes that no test can call, in a lowered program that has tests.
void warn_of_unreached_routes(const ir::Module& ir, const Sources& sources,
                              Diagnostics& diagnostics);

/// A search that passed, but in which an action never completed or nearly all was rejected.
void warn_of_idle_search(const ir::Test& test, const ir::Verdict& verdict,
                         Diagnostics& diagnostics);

}  // namespace cambrian::strength
