#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cambrian::testing {

/// The text with one seeded edit. Most edits reuse its own words, lines and brackets, so that the
/// result often still parses and reaches the later passes.
std::string damaged(std::string_view text, std::uint64_t seed);

}  // namespace cambrian::testing
