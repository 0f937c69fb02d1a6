#include "testing/draft.h"

#include <cctype>

#include "support/text.h"

namespace cambrian::testing::generator {
namespace {

constexpr std::size_t kUsualKeys = 4;

/// Names and numbers, and each other character by itself.
std::vector<std::string_view> tokens_of(std::string_view source) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    const auto size = std::ranges::find_if_not(source, is_in_name) - source.begin();
    tokens.push_back(source.substr(0, std::max<std::size_t>(size, 1)));
    source.remove_prefix(tokens.back().size());
  }
  return tokens;
}

}  // namespace

Text Entity::address(std::size_t which) const {
  return fill("$.address($)", {name, join(identities[which])});
}

Texts Entity::identity_pins() const {
  Texts pins;
  for (const Typed& member : identity)
    pins.push_back(member.text + ": " + identities[0][pins.size()]);
  return pins;
}

Text Draft::pinned(TypeRef type, const Text& slot) {
  Text& function = pins_[type->name];
  if (function.empty()) {
    function = dice.global("same");
    Text spelled = type->name;
    if (dice.has(Feature::named_code)) {
      spelled = dice.global("Alias");
      declarations.push_back(fill("type $ = $", {spelled, type->name}));
    }
    declarations.push_back(fill("pure fn $(x: $) -> $ { x }", {function, spelled, type->name}));
  }
  return fill("$($)", {function, slot});
}

Text Draft::number(IntType type) {
  const auto negated = [&](const Word& word) {
    return type.is_signed && dice.chance(35) ? -word : word;
  };
  const Word word = dice.choose<Word>({
      {55, [&] { return Word{dice.below(kUsualKeys)}; }},
      {27, [&] { return negated(dice.below(12)); }},
      {6, [&] { return negated(dice.below(128)); }},
      {4, [&] { return type.max() - dice.below(2); }},
      {2, [&] { return type.min() + dice.below(2); }},
      {3, [&] { return type.wrap(Word{1} << static_cast<unsigned>(dice.below(type.bits))); }},
      {3, [&] { return type.wrap({dice.bits(), dice.bits(), dice.bits(), dice.bits()}); }},
  });
  return !type.is_negative(word) && dice.chance(10) ? "0x" + word.hex() : type.decimal(word);
}

Text Draft::text() {
  // A text of 32 bytes is the first that Solidity stores out of line.
  return dice.one_of({"", "a", "b", "a,b", ",", "a,,b,", "12", "-7", "0x1F", "zz", "300", "aaa",
                      "caf\\xc3\\xa9", R"(\0\n\x22)", Text(31, 'x'), Text(32, '7'),
                      Text(40, 'y') + "," + Text(30, 'z')});
}

Text Draft::usual_key(TypeRef type, std::size_t which, const Sight& sight) const {
  const Entity* const entity = entity_of(type);
  switch (type->kind) {
    case Kind::boolean: return which % 2 == 0 ? "true" : "false";
    case Kind::enumeration: return type->variant(which % type->labels.size());
    case Kind::string:
    case Kind::bytes: return Texts{"\"a\"", "\"\"", "\"a,b\"", "\"b\""}[which];
    case Kind::account: return Texts{"0xa1", "0xa2", "0", "0xa3"}[which];
    default: break;
  }
  if (entity != nullptr && sight.world) return entity->address(which % entity->identities.size());
  return entity != nullptr && which > 0 ? "0xa1" : std::to_string(which);
}

Text Draft::structure(TypeRef type, const std::function<Text(TypeRef)>& part) {
  Texts parts = map_each(type->parts, part);
  if (type->kind == Kind::tuple) return "(" + join(parts) + ")";
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = type->labels[i] + ": " + parts[i];
  dice.shuffle(parts);
  return fill("($ { $ })", {type->name, join(parts)});
}

Text Draft::variant(TypeRef type, const std::function<Text(TypeRef)>& part) {
  const std::size_t index = dice.below(type->labels.size());
  return type->variant(index, map_each(type->payloads[index], part));
}

Text Draft::literal(TypeRef type, const Sight& sight, int depth) {
  const auto part = [&](TypeRef inner) { return literal(inner, sight, depth - 1); };
  const auto usual = [&] { return usual_key(type, dice.below(kUsualKeys), sight); };
  switch (type->kind) {
    case Kind::integer:
    case Kind::address:
    case Kind::fixed_bytes: return number(type->number);
    case Kind::account:
      return sight.world && dice.chance(25) ? dice.pick(entities).address() : usual();
    case Kind::instance: return dice.chance(70) ? usual_key(type, 0, sight) : usual();
    case Kind::boolean:
    case Kind::enumeration: return usual();
    case Kind::string: return dice.chance(40) ? usual() : fill("\"$\"", {text()});
    case Kind::bytes:
      return dice.chance(40) ? usual() : fill("b\"$$\"", {text(), dice.one_of({"", "\\xff"})});
    case Kind::vector:
      return fill(
          "array($)",
          {join(dice.several(0, std::max(depth, 0), [&] { return part(type->parts[0]); }))});
    case Kind::map:
      if (depth <= 0 || dice.chance(30)) return "{}";
      return pinned(type, "{}") +
             join(
                 dice.several(
                     1, 2, [&] { return fill(".insert($)", {join(map_each(type->parts, part))}); }),
                 "");
    case Kind::option:
      return depth <= 0 || dice.chance(30) ? "none" : fill("some($)", {part(type->parts[0])});
    case Kind::tuple:
    case Kind::record: return structure(type, part);
    case Kind::sum: return variant(type, part);
  }
  return {};
}

Text Draft::typed_literal(TypeRef type, const Sight& sight) {
  const auto part = [&](TypeRef inner) { return typed_literal(inner, sight); };
  switch (type->kind) {
    case Kind::integer:
      if (dice.chance(4)) return type->name + dice.one_of({"::MAX", "::MIN"});
      [[fallthrough]];
    case Kind::address:
    case Kind::account:
    case Kind::fixed_bytes: return fill("($ as $)", {literal(type, sight), type->name});
    case Kind::bytes: return fill("b\"$\"", {text()});
    case Kind::tuple: return structure(type, part);
    case Kind::vector:
    case Kind::option:
      if (dice.chance(25)) return pinned(type, literal(type, sight, 0));
      if (type->kind == Kind::option) return fill("some($)", {part(type->parts[0])});
      return fill("array($)", {join(dice.several(1, 3, [&] { return part(type->parts[0]); }))});
    case Kind::instance:
    case Kind::map: return pinned(type, literal(type, sight, 2));
    default: return literal(type, sight, 2);
  }
}

Text Draft::datum(TypeRef type) {
  const Sight& sight = kTestSight;
  if (type->kind != Kind::map) return literal(type, sight);
  const TypeRef key = type->parts[0];
  Texts keys = dice.several(0, 3, [&] { return usual_key(key, dice.below(kUsualKeys), sight); });
  Set<Text> seen;
  keys = those(keys, [&](const Text& text) { return seen.insert(text).second; });
  for (Text& entry : keys) entry += " => " + datum(type->parts[1]);
  return "{" + join(keys) + "}";
}

const Entity* Draft::entity_of(TypeRef instance) const {
  if (instance->kind != Kind::instance) return nullptr;
  const auto found = std::ranges::find(entities, instance->labels[0], &Entity::name);
  return found == entities.end() ? nullptr : &*found;
}

Text without_unread_locals(const Text& source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  const auto is_binder = [&](std::size_t i) { return i > 0 && tokens[i - 1] == binder(""); };
  Set<std::string_view> read;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_binder(i)) read.insert(tokens[i]);
  }
  Text result;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_binder(i)) result.pop_back();
    result += read.contains(tokens[i]) ? tokens[i] : "_";
  }
  return result;
}

}  // namespace cambrian::testing::generator
