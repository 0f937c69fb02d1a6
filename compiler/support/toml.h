#pragma once

#include <string>
#include <string_view>

namespace cambrian {

/// The text as a TOML string.
std::string toml_string(std::string_view text);

}  // namespace cambrian
