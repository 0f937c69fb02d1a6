#include "testing/marks.h"

#include <algorithm>

#include "support/text.h"

namespace cambrian::testing {

std::vector<Mark> marks_in(std::string_view source) {
  std::vector<Mark> marks;
  for (const std::string_view line : split(source, "\n")) {
    if (!line.starts_with("//= ")) continue;
    const std::vector<std::string_view> parts = split(line, "\"");
    if (parts[0] == "//= says ") {
      marks.back().says = parts[1];
      continue;
    }
    const std::string_view rest = trim(parts[2]);
    const std::size_t gap = std::min(rest.find(' '), rest.size());
    marks.push_back({.is_theorem = parts[0] == "//= prove ",
                     .title = std::string{parts[1]},
                     .status = std::string{rest.substr(0, gap)},
                     .inputs = replace_all(rest.substr(gap), " ", "")});
  }
  return marks;
}

}  // namespace cambrian::testing
