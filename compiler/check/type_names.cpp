#include <array>

#include "check/context.h"

namespace cambrian::check {
namespace {

struct IntegerName {
  std::string_view name;
  IntType number;
};
constexpr auto kIntegers = std::to_array<IntegerName>({
    {"u8", {8, false}},
    {"u16", {16, false}},
    {"u32", {32, false}},
    {"u64", {64, false}},
    {"u128", {128, false}},
    {"U256", {256, false}},
    {"uint256", {256, false}},
    {"usize", {256, false}},
    {"i8", {8, true}},
    {"i16", {16, true}},
    {"i32", {32, true}},
    {"i64", {64, true}},
    {"i128", {128, true}},
});
constexpr auto kUnsupported = std::to_array<std::string_view>(
    {"String", "bytes", "CamData", "bytes32", "bytes4", "pubkey", "Vec", "Option"});
constexpr auto kGenerics = std::to_array<std::string_view>({"HashMap", "Address"});

/// Each level takes a key on the EVM's stack.
constexpr std::size_t kMostMapLevels = 6;

const IntegerName* find_integer(std::string_view name) {
  const auto* const found = std::ranges::find(kIntegers, name, &IntegerName::name);
  return found == kIntegers.end() ? nullptr : found;
}

TypeId resolve_address(Context& c, const ast::Type& argument) {
  const auto* const entity = find_in(c.entities, argument.name.text);
  if (entity != nullptr && argument.arguments.empty()) return c.ir.types.address_of(*entity);
  if (!c.refused.contains(argument.name.text)) {
    c.diags.error("E20", argument.span, "there is no entity `{}`", c.sources.excerpt(argument.span))
        .suggest(argument.name.text, names_in(c.entities));
  }
  return ir::kInvalid;
}

TypeId resolve_map(Context& c, const ast::Type& type, Owner owner) {
  const TypeId key = resolve_type(c, type.arguments[0], owner);
  const TypeId value = resolve_type(c, type.arguments[1], owner);
  if (key == ir::kInvalid || value == ir::kInvalid) return ir::kInvalid;
  if (c.ir.is_map(key)) {
    c.diags.error("V76", type.arguments[0].span, "a map cannot be a key");
    return ir::kInvalid;
  }
  if (c.ir.map_levels(value) < kMostMapLevels) return c.ir.types.map(key, value);
  c.diags.error("V73", type.span, "maps nest at most {} levels deep", kMostMapLevels);
  return ir::kInvalid;
}

TypeId resolve_generic(Context& c, const ast::Type& type, Owner owner) {
  const std::string_view name = type.name.text;
  if (name == "HashMap" && type.arguments.size() == 2) return resolve_map(c, type, owner);
  if (name == "Address" && type.arguments.size() == 1) return resolve_address(c, type.arguments[0]);
  if (contains(kGenerics, name)) {
    c.diags.error("E19", type.span, "`{}` has the wrong number of type arguments", name)
        .help(name == "HashMap" ? "write `HashMap<Key, Value>`" : "write `Address<Entity>`");
  } else {
    c.diags.error("E19", type.name.span, "there is no generic type `{}`", name)
        .suggest(name, kGenerics);
  }
  return ir::kInvalid;
}

void report_unknown(Context& c, ast::Name name, Owner owner) {
  Diagnostic& error = c.diags.error("E20", name.span, "there is no type `{}`", name.text);
  std::vector<std::string_view> known = names_in(c.top.types);
  append(known, names_in(c.names_of(owner).types));
  append(known, std::array{"bool", "address"});
  for (const IntegerName& integer : kIntegers) known.push_back(integer.name);
  error.suggest(name.text, known);
  if (c.entities.contains(name.text)) error.help(fmt::format("write `Address<{}>`", name.text));
  if (c.types_in_entities.contains(name.text)) {
    error.help("several entities declare it, so it is visible only inside each");
  }
}

}  // namespace

bool is_builtin_type(std::string_view name) {
  return name == "bool" || name == "address" || find_integer(name) != nullptr ||
         contains(kUnsupported, name) || contains(kGenerics, name);
}

TypeId resolve(Context& c, NamedType& named, Span use) {
  if (named.progress == Progress::working) {
    c.diags.error("V52", use, "the type `{}` is defined in terms of itself",
                  named.alias->name.text);
  } else if (named.progress == Progress::waiting) {
    const Nested nested(c);
    nested.demand_room(use);
    named.progress = Progress::working;
    named.type = resolve_type(c, named.alias->type, named.owner);
    named.progress = Progress::done;
  }
  return named.type;
}

std::optional<TypeId> find_type(Context& c, ast::Name name, Owner owner) {
  if (const IntegerName* const integer = find_integer(name.text)) {
    return c.ir.types.integer(integer->number);
  }
  if (name.text == "bool") return ir::kBool;
  if (name.text == "address") return ir::kAddress;
  for (const Namespace* const names : {&c.names_of(owner), &c.top}) {
    if (NamedType* const* named = find_in(names->types, name.text))
      return resolve(c, **named, name.span);
  }
  const auto* const elsewhere = find_in(c.types_in_entities, name.text);
  if (elsewhere != nullptr && elsewhere->size() == 1)
    return resolve(c, *elsewhere->front(), name.span);
  if (c.refused.contains(name.text)) return ir::kInvalid;
  return std::nullopt;
}

TypeId resolve_type(Context& c, const ast::Type& type, Owner owner) {
  const std::string_view name = type.name.text;
  if (name.empty() || contains(kUnsupported, name)) {
    c.unsupported(type.span, name.empty() ? "tuples" : fmt::format("the type `{}`", name));
    return ir::kInvalid;
  }
  if (!type.arguments.empty() || contains(kGenerics, name)) return resolve_generic(c, type, owner);
  if (const auto found = find_type(c, type.name, owner)) return *found;
  report_unknown(c, type.name, owner);
  return ir::kInvalid;
}

}  // namespace cambrian::check
