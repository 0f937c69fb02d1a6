#include "readers/damage.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <random>
#include <vector>

#include "support/text.h"

namespace cambrian::testing {
namespace {

using Pieces = std::vector<std::string_view>;

constexpr std::string_view kNumbers =
    "0 1 2 127 128 255 256 65536 4294967296 18446744073709551616 "
    "57896044618658097711785492504343953926634992332820282019728792003956564819968 "
    "115792089237316195423570985008687907853269984665640564039457584007913129639935";
constexpr std::string_view kTypes =
    "u8 u64 u128 U256 i8 i64 bool address String bytes Vec<u8> Option<i8> HashMap<u8,u8> "
    "(u8,bool) Vec<Vec<String>>";
constexpr std::string_view kOperators = "+ - * / % == != < <= >= && || << >> & | ^ +% -% *% ..";
constexpr std::string_view kOddities =
    "\xFF \xC3 \xC3\xA9 \xE2\x80\xAE \xF0\x9F\x92\xA5 \x1b \r \t \" \\ /* */ // ( ] { ^ - * & ${ "
    "]]>";

/// The longest stretches in which `belongs` holds of every byte.
template <class Test>
Pieces runs(std::string_view text, const Test& belongs) {
  Pieces found;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
    while (end < text.size() && belongs(static_cast<unsigned char>(text[end]))) ++end;
    if (end > begin) found.push_back(text.substr(begin, end - begin));
  }
  return found;
}

/// What stands between each pair of these brackets.
Pieces bracketed(std::string_view text, std::string_view pair) {
  Pieces found;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == pair[0]) open.push_back(i + 1);
    if (text[i] != pair[1] || open.empty()) continue;
    found.push_back(text.substr(open.back(), i - open.back()));
    open.pop_back();
  }
  return found;
}

}  // namespace

std::string damaged(std::string_view text, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto pick = [&](const auto& items) { return items[random() % items.size()]; };
  const auto swapped = [&](const Pieces& places, const Pieces& fillings) {
    if (places.empty()) return std::string{text};
    const std::string_view place = pick(places);
    return std::string{text}.replace(static_cast<std::size_t>(place.data() - text.data()),
                                     place.size(), pick(fillings));
  };
  const Pieces words = runs(text, [](int c) { return std::isalnum(c) != 0 || c == '_'; });
  const auto among = [&](Pieces places, std::string_view list) {
    const Pieces fillings = split(list, " ");
    std::erase_if(places, [&](std::string_view place) {
      return std::ranges::find(fillings, place) == fillings.end();
    });
    return swapped(places, fillings);
  };
  const Pieces lines = runs(text, [](int c) { return c != '\n'; });
  switch (random() % 9) {
    case 0:
    case 1: return swapped(words, words);
    case 2: {
      Pieces numbers = words;
      std::erase_if(numbers, [](std::string_view word) { return std::isdigit(word[0]) == 0; });
      return swapped(numbers, split(kNumbers, " "));
    }
    case 3: return among(words, kTypes);
    case 4: return among(runs(text, [](int c) { return std::ispunct(c) != 0; }), kOperators);
    case 5: return swapped(lines, random() % 2 == 0 ? lines : Pieces{""});
    case 6:
    case 7: {
      const Pieces insides = bracketed(text, pick(std::array{"()", "{}", "[]"}));
      return swapped(insides, insides);
    }
    default: return swapped({text.substr(random() % (text.size() + 1), 0)}, split(kOddities, " "));
  }
}

}  // namespace cambrian::testing
