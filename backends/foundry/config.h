#pragma once

#include <string>

#include "support/settings.h"

namespace cambrian::foundry {

/// The text of foundry.toml.
std::string config_text(const Settings& settings);

/// Foundry limits rejections over a whole test, and we limit them for each case.
std::uint64_t rejection_limit(const Settings& settings, std::uint32_t runs);

/// A seed as Foundry's configuration takes it.
std::string seed_text(std::uint64_t seed);

}  // namespace cambrian::foundry
