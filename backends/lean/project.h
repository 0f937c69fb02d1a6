#pragma once

#include <string_view>
#include <vector>

#include "ir/module.h"
#include "support/files.h"
#include "support/settings.h"

namespace cambrian::lean {

/// A Lake project with the model, each property as an executable case, and its theorem.
std::vector<OutputFile> generate(const ir::Module& ir, const Sources& sources,
                                 const Settings& settings);

/// A Lake project in which, once it is built, running this file evaluates the concrete tests.
inline constexpr std::string_view kRunnerFile = "Run.lean";
std::vector<OutputFile> generate_runner(const ir::Module& ir, const Sources& sources,
                                        const Settings& settings);

}  // namespace cambrian::lean
