#include "cli/markup.h"

#include "cli/terminal.h"
#include "support/text.h"

namespace cambrian::cli {

std::string escaped(std::string_view text) {
  std::string safe = printable_lines(text);
  // The last two are characters that XML forbids.
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\n", "&#10;"},
                                 {"\xEF\xBF\xBE", "\\u{fffe}"},
                                 {"\xEF\xBF\xBF", "\\u{ffff}"}}) {
    safe = replace_all(safe, from, to);
  }
  return safe;
}

}  // namespace cambrian::cli
