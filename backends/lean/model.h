#pragma once

#include "lean/names.h"
#include "support/writer.h"

namespace cambrian::lean {

/// Writes the program's types, functions and entities as executable definitions.
void write_model(Writer& out, const ir::Module& ir, const Sources& sources, const Names& names);

}  // namespace cambrian::lean
