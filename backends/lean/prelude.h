#pragma once

#include <vector>

#include "support/files.h"

namespace cambrian::lean {

/// Which of the modules in runtime/lean something needs, besides those of the model.
enum class Prelude : std::uint8_t { model, runner, proofs };

/// The files, under `Cambrian/`. Each comes after those that it imports.
std::vector<OutputFile> prelude_files(Prelude kind);

}  // namespace cambrian::lean
