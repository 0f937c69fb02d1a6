#include "testing/expression_generator.h"

#include <fmt/format.h>

#include <array>
#include <deque>

#include "support/containers.h"
#include "support/text.h"

namespace cambrian::testing {
namespace {

using Kind = GeneratedType::Kind;

struct TypeTable {
  TypeTable() {
    for (const std::uint16_t bits : {8, 16, 32, 64, 128}) {
      add(words, {.name = fmt::format("u{}", bits), .number = {.bits = bits}});
      add(words, {.name = fmt::format("i{}", bits), .number = {.bits = bits, .is_signed = true}});
    }
    add(words, {.name = "U256"});
    add(words, {.name = "bool", .kind = Kind::boolean});
    add(words, {.name = "address", .kind = Kind::address});
    add(words, {.name = "Mode", .kind = Kind::enumeration});
    add_map(find("u8"), find("u16"));
    add_map(find("Mode"), maps[0]);
    add_map(find("address"), find("i8"));
  }

  void add(std::vector<TypeRef>& list, GeneratedType type) {
    list.push_back(&all.emplace_back(std::move(type)));
  }
  void add_map(TypeRef key, TypeRef value) {
    add(maps, {.name = fmt::format("HashMap<{}, {}>", key->name, value->name),
               .kind = Kind::map,
               .key = key,
               .value = value});
  }
  [[nodiscard]] TypeRef find(std::string_view name) const {
    return &*std::ranges::find(all, name, &GeneratedType::name);
  }

  std::deque<GeneratedType> all;
  std::vector<TypeRef> words;
  std::vector<TypeRef> maps;
};

const TypeTable& table() {
  static const TypeTable kTable;
  return kTable;
}

constexpr std::size_t kIntegerTypes = 11;

}  // namespace

const std::vector<TypeRef>& word_types() { return table().words; }
const std::vector<TypeRef>& map_types() { return table().maps; }
TypeRef type_named(std::string_view name) { return table().find(name); }

std::string ExpressionGenerator::constant(TypeRef type) {
  switch (type->kind) {
    case Kind::boolean: return chance(50) ? "true" : "false";
    case Kind::address: return fmt::format("0xa{}", below(3));
    case Kind::enumeration: return fmt::format("Mode::{}", "ABC"[below(3)]);
    case Kind::integer: break;
    case Kind::map: {
      std::vector<std::string> entries(below(4));
      for (std::string& entry : entries) {
        entry = constant(type->key);
        entry += " => " + constant(type->value);
      }
      return fmt::format("{{ {} }}", join(entries));
    }
  }
  // Most are small, so that keys collide and arithmetic usually succeeds.
  const IntType number = type->number;
  if (chance(80)) return fmt::format("{}{}", number.is_signed && chance(30) ? "-" : "", below(5));
  const std::array edges{number.max(), number.min(), number.max() - 1,
                         number.wrap({random_(), random_(), random_(), random_()})};
  return number.decimal(pick(edges));
}

std::string ExpressionGenerator::leaf(TypeRef type) {
  std::vector<std::string> candidates;
  for (const Named& variable : scope) {
    if (variable.type == type) candidates.push_back(variable.text);
  }
  if (!candidates.empty() && (type->kind == Kind::map || chance(80))) return pick(candidates);
  if (type->kind == Kind::map) {
    const std::string key = leaf(type->key);
    return fmt::format("HashMap::new().insert({}, {})", key, leaf(type->value));
  }
  const bool is_typed = type->kind == Kind::boolean || type->kind == Kind::enumeration;
  return is_typed ? constant(type) : fmt::format("({} as {})", constant(type), type->name);
}

std::string ExpressionGenerator::expression(TypeRef type, int depth) {
  if (depth <= 0 || chance(15)) return leaf(type);
  if (chance(35)) return shared_form(type, depth - 1);
  switch (type->kind) {
    case Kind::integer: return integer(type, depth - 1);
    case Kind::boolean: return boolean(depth - 1);
    case Kind::map: return map(type, depth - 1);
    case Kind::address: return converted(word_types()[below(kIntegerTypes)], type, depth - 1);
    case Kind::enumeration: break;
  }
  return leaf(type);
}

TypeRef ExpressionGenerator::available_map(TypeRef holding) {
  std::vector<TypeRef> found;
  for (const Named& variable : scope) {
    for (TypeRef type = variable.type; type->kind == Kind::map; type = type->value) {
      if (holding == nullptr || type->value == holding) found.push_back(type);
    }
  }
  return found.empty() ? nullptr : pick(found);
}

/// A block whose `let` is certainly read, as the language demands.
std::string ExpressionGenerator::binding(TypeRef type, int depth) {
  const std::string name = fresh_name();
  const std::string bound = expression(type, depth);
  const std::vector<Named> outer = scope;
  // Hiding the other maps at times makes the shape in which lowering stores early.
  if (chance(50))
    std::erase_if(scope, [](const Named& variable) { return variable.type->kind == Kind::map; });
  scope.push_back({.text = name, .type = type});
  std::string body = expression(type, depth);
  if (body.find(name + ")") == std::string::npos) {
    const std::string condition = boolean(0);
    body = fmt::format("if {} {{ {} }} else {{ {} }}", condition, name, body);
  }
  scope = outer;
  return fmt::format("({{ let {} = {}; {} }})", name, bound, body);
}

// Each part is generated in a statement of its own, because C++ leaves the order of arguments open.

std::string ExpressionGenerator::shared_form(TypeRef type, int depth) {
  const auto several = [&](const std::vector<TypeRef>& types) {
    return map_each(types, [&](TypeRef part) { return expression(part, depth); });
  };
  const TypeRef holder = available_map(type);
  std::vector<Callable> fitting;
  std::ranges::copy_if(callables, std::back_inserter(fitting),
                       [&](const Callable& f) { return f.result == type; });
  if (holder != nullptr && chance(60)) {
    const auto parts = several({holder, holder->key});
    return fmt::format("{}[{}]", parts[0], parts[1]);
  }
  if (!fitting.empty() && chance(50)) {
    const Callable& callee = pick(fitting);
    return fmt::format("{}({})", callee.name, join(several(callee.parameters)));
  }
  if (chance(40)) return binding(type, depth);
  if (chance(25)) {
    const auto parts = several({type_named("Mode"), type, type, type});
    return fmt::format("(match {} {{ Mode::B => {}, Mode::A => {}, _ => {} }})", parts[0], parts[1],
                       parts[2], parts[3]);
  }
  const auto parts = several({type_named("bool"), type, type});
  return fmt::format("(if {} {{ {} }} else {{ {} }})", parts[0], parts[1], parts[2]);
}

/// It goes through a variable, because a constant that does not fit would be an error.
std::string ExpressionGenerator::converted(TypeRef from, TypeRef to, int depth) {
  const std::string name = fresh_name();
  return fmt::format("({{ let {0} = {1}; {0} as {2} }})", name, expression(from, depth), to->name);
}

std::string ExpressionGenerator::integer(TypeRef type, int depth) {
  constexpr std::array kOperators{"+", "+", "-", "*", "/", "%", "+%", "-%", "*%", "&", "|", "^"};
  if (const TypeRef counted = available_map(nullptr); counted != nullptr && chance(10)) {
    return fmt::format("({}.len() as {})", expression(counted, depth), type->name);
  }
  if (chance(20)) return converted(pick(word_types()), type, depth);
  const std::string left = expression(type, depth);
  if (chance(5)) return fmt::format("(-{})", left);
  if (chance(15)) {
    const std::string_view shift = chance(50) ? "<<" : ">>";
    return fmt::format("({} {} {})", left, shift,
                       expression(type_named(chance(70) ? "u8" : "U256"), depth));
  }
  const std::string_view op = pick(kOperators);
  if (chance(25)) return fmt::format("({} {} {})", left, op, constant(type));
  // The other side may be narrower, and is then widened.
  const TypeRef other = word_types()[below(kIntegerTypes)];
  const bool widens =
      other->number.is_signed == type->number.is_signed && other->number.bits < type->number.bits;
  const std::string right = expression(widens ? other : type, depth);
  return chance(50) ? fmt::format("({} {} {})", left, op, right)
                    : fmt::format("({} {} {})", right, op, left);
}

std::string ExpressionGenerator::boolean(int depth) {
  constexpr std::array kRelations{"==", "!=", "<", "<=", ">", ">="};
  if (const TypeRef asked = available_map(nullptr); asked != nullptr && chance(25)) {
    const std::string held = expression(asked, depth);
    return chance(25) ? held + ".is_empty()"
                      : fmt::format("{}.exists({})", held, expression(asked->key, depth));
  }
  const TypeRef type = chance(35) ? type_named("bool") : pick(word_types());
  const std::string left = expression(type, depth);
  if (type->kind == Kind::boolean && chance(25)) return fmt::format("(!{})", left);
  const std::string_view op = type->kind == Kind::boolean
                                  ? pick(std::array{"&&", "||", "&&", "||", "==", "!="})
                                  : pick(kRelations);
  return fmt::format("({} {} {})", left, op, expression(type, depth));
}

std::string ExpressionGenerator::map(TypeRef type, int depth) {
  const std::string base = expression(type, depth);
  const std::string key = expression(type->key, depth - 1);
  if (chance(30)) return fmt::format("{}.remove({})", base, key);
  if (type->value->kind != Kind::map || chance(30))
    return fmt::format("{}.insert({}, {})", base, key, expression(type->value, depth));
  // The usual way to change an inner map.
  const std::vector<Named> outer = scope;
  std::erase_if(scope, [&](const Named& variable) { return variable.type == type->value; });
  scope.push_back(
      {.text = fmt::format("{}[{}]", chance(70) ? base : leaf(type), key), .type = type->value});
  const std::string inner = expression(type->value, 1 + (depth / 2));
  scope = outer;
  return fmt::format("{}.update({}, {})", base, key, inner);
}

}  // namespace cambrian::testing
