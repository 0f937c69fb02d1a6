#include "support/name_scope.h"

#include <fmt/format.h>

#include "support/text.h"

namespace cambrian {

void NameScope::reserve_words(std::string_view words) {
  for (const std::string_view line : split(words, "\n")) {
    for (const std::string_view word : split(line, " ")) {
      if (!word.empty()) reserve(word);
    }
  }
}

std::string NameScope::claim(std::string_view wish) {
  std::string name{wish};
  if (is_taken(name)) {
    std::size_t& suffix = last_suffix_.try_emplace(name, 1).first->second;
    while (is_taken(name)) name = fmt::format("{}_{}", wish, ++suffix);
  }
  reserve(name);
  return name;
}

}  // namespace cambrian
