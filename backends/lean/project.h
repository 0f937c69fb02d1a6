#pragma once

#include <vector>

#include "ir/module.h"
#include "support/files.h"
#include "support/settings.h"

namespace cambrian::lean {

/// A Lake project with the model, each property as an executable case, and its theorem.
std::vector<OutputFile> generate(const ir::Module& ir, const Sources& sources,
                                 const Settings& settings);

}  // namespace cambrian::lean
