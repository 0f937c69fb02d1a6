#pragma once

#include <string>
#include <string_view>

namespace cambrian::cli {

/// Text for an attribute or an element of XML or HTML, on one line.
std::string escaped(std::string_view text);

}  // namespace cambrian::cli
