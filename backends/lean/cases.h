#pragma once

#include "lean/terms.h"

namespace cambrian::lean {

enum class Tracing : std::uint8_t { off, on };

/// Writes the steps of a case as the lines of a `do` block. Its inputs must be declared in `terms`.
/// Tracing adds lines that take notes, and changes none.
void write_steps(Writer& out, const ir::Module& ir, const Names& names, Terms& terms,
                 const ir::Case& test, Tracing tracing);

/// The definitions of the model that a case reaches.
std::vector<std::string> definitions_reached(const ir::Module& ir, const Names& names,
                                             const ir::Case& test);

}  // namespace cambrian::lean
