#include "support/toml.h"

#include <fmt/format.h>

#include "support/text.h"

namespace cambrian {

std::string toml_string(std::string_view text) {
  return fmt::format("\"{}\"",
                     replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\""));
}

}  // namespace cambrian
