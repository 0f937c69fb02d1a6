#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cambrian {

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");
/// "a, b or c".
std::string join_alternatives(std::span<const std::string> parts);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string capitalized(std::string_view text);
std::string uncapitalized(std::string_view text);
std::string lower_case(std::string_view text);
/// "1 run" or "2 runs".
std::string counted(std::size_t count, std::string_view noun);

/// The bytes that a string literal of the language holds, given the text between its quotes.
std::string decode_escapes(std::string_view text);

/// The offset of the first byte that is not part of valid UTF-8.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);
bool starts_character(char byte);
std::size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);
/// Spells out whatever could end a line, move the cursor or reorder text, as `\u{a}`.
std::string printable(std::string_view text);

/// The candidate that `word` is most likely a misspelling of, if one is close.
std::optional<std::string_view> nearest(std::string_view word,
                                        std::span<const std::string_view> candidates);

}  // namespace cambrian
