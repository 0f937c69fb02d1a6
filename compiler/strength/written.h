#pragma once

#include <optional>
#include <variant>

#include "check/program.h"

/// Tells what the user wrote from what the checker made of it.
namespace cambrian::strength {

using Routine = std::variant<ir::RouteId, ir::FunctionId>;

/// Whether it is in a `.test.cam`, `.fuzz.cam` or `.invariant.cam` file, where an entity is a mock.
bool serves_tests(const Sources& sources, const ir::Declaration& declared);

/// The user's functions that some route, other than a mock's, applies.
std::vector<ir::FunctionId> deployed_functions(const checked::Program& program,
                                               const Sources& sources);

/// Where the operator of a binary expression stands, if it stands between its operands.
std::optional<Span> operator_span(const ir::Module& ir, const Sources& sources,
                                  const ir::Expr& expr);

/// Whether the source at `span` begins with this word.
bool begins_with_word(const Sources& sources, Span span, std::string_view word);

/// Whether a guard is a route's `from`.
bool is_from_clause(const ir::Module& ir, const ir::Require& guard);

}  // namespace cambrian::strength
