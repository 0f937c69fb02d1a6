#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <iterator>

namespace cambrian {
namespace {

char lower(char c) { return static_cast<char>(std::tolower(static_cast<unsigned char>(c))); }

bool is_hidden(char32_t c) {
  const bool control = c < U' ' || (c >= U'\x7f' && c <= U'\x9f');
  const bool separator_or_direction =
      (c >= U'\x2028' && c <= U'\x202e') || (c >= U'\x2066' && c <= U'\x2069');
  return control || separator_or_direction;
}

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::size_t width = b.size() + 1;
  std::vector<std::size_t> table((a.size() + 1) * width);
  const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& {
    return table[(i * width) + j];
  };
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      at(i, j) = i + j;
      if (i == 0 || j == 0) continue;
      const std::size_t replaced = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      at(i, j) = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + replaced});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
      }
    }
  }
  return table.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string join_alternatives(std::span<const std::string> parts) {
  if (parts.size() < 2) return join(parts);
  return fmt::format("{} or {}", join(parts.first(parts.size() - 1)), parts.back());
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return fmt::to_string(fmt::join(split(text, from), to));
}

std::string capitalized(std::string_view text) {
  std::string result{text};
  if (!text.empty())
    result[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return result;
}

std::string uncapitalized(std::string_view text) {
  std::string result{text};
  if (!text.empty()) result[0] = lower(text[0]);
  return result;
}

std::string lower_case(std::string_view text) {
  std::string lowered{text};
  for (char& c : lowered) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lowered;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string decode_escapes(std::string_view text) {
  constexpr std::string_view kLetters = "nrt0\\";
  constexpr std::string_view kMeanings{"\n\r\t\0\\", kLetters.size()};
  std::string bytes;
  while (!text.empty()) {
    const bool escapes = text.size() > 1 && text[0] == '\\';
    unsigned char byte = 0;
    if (escapes && kLetters.find(text[1]) != std::string_view::npos) {
      bytes += kMeanings[kLetters.find(text[1])];
      text.remove_prefix(2);
    } else if (escapes && text[1] == 'x' && text.size() >= 4 &&
               std::from_chars(text.begin() + 2, text.begin() + 4, byte, 16).ptr ==
                   text.begin() + 4) {
      bytes += static_cast<char>(byte);
      text.remove_prefix(4);
    } else {
      bytes += text[0];
      text.remove_prefix(1);
    }
  }
  return bytes;
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  const auto* const found = utf8::find_invalid(text.begin(), text.end());
  if (found == text.end()) return std::nullopt;
  return found - text.begin();
}

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && count-- == 0) return text.substr(0, i);
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(text))) {
    if (is_hidden(c)) {
      shown += fmt::format("\\u{{{:x}}}", static_cast<std::uint32_t>(c));
    } else {
      utf8::append(c, shown);
    }
  }
  return shown;
}

std::optional<std::string_view> nearest(std::string_view word,
                                        std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestWord = 64;
  std::optional<std::string_view> best;
  if (word.size() > kLongestWord) return best;
  // A long path in front says nothing about how close the names are.
  const std::size_t name_length = word.size() - (word.rfind(':') + 1);
  std::size_t limit = (name_length / 3) + 1;
  for (const std::string_view candidate : candidates) {
    const std::size_t gap =
        std::max(candidate.size(), word.size()) - std::min(candidate.size(), word.size());
    if (gap >= limit || candidate == word) continue;
    if (const std::size_t distance = edit_distance(word, candidate); distance < limit) {
      best = candidate;
      limit = distance;
    }
  }
  return best;
}

}  // namespace cambrian
