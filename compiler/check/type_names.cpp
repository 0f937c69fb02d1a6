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

struct PlainName {
  std::string_view name;
  TypeId type;
};
constexpr auto kPlainTypes = std::to_array<PlainName>({
    {"bool", ir::kBool},
    {"address", ir::kAddress},
    {"bytes32", ir::kBytes32},
    {"pubkey", ir::kBytes32},
    {"bytes4", ir::kBytes4},
    {"String", ir::kString},
    {"bytes", ir::kBytes},
    {"CamData", ir::kBytes},
});

struct GenericName {
  std::string_view name;
  std::size_t arity;
  std::string_view arguments;
};
constexpr auto kGenerics = std::to_array<GenericName>({
    {"HashMap", 2, "Key, Value"},
    {"Address", 1, "Entity"},
    {"Vec", 1, "Element"},
    {"Option", 1, "Payload"},
});

/// Each level takes a key on the EVM's stack.
constexpr std::size_t kMostMapLevels = 6;

template <class Entries>
const Entries::value_type* find_named(const Entries& entries, std::string_view name) {
  const auto* const found = std::ranges::find(entries, name, &Entries::value_type::name);
  return found == entries.end() ? nullptr : found;
}

template <class Entries>
std::vector<std::string_view> names_of(const Entries& entries) {
  return map_each(entries, [](const auto& entry) { return entry.name; });
}

TypeId resolve_address(Context& c, const ast::Type& argument) {
  const ast::Name name = argument.name;
  if (name.text.empty() || !argument.arguments.empty() || is_builtin_type(name.text) ||
      c.top.types.contains(name.text)) {
    c.diags.error("E20", argument.span, "`{}` is no entity", c.sources.excerpt(argument.span));
    return ir::kInvalid;
  }
  if (const auto* const entity = find_in(c.entities, name.text)) {
    return c.ir.types.address_of(*entity);
  }
  c.diags
      .warning("W24", name.span, "there is no entity `{}`, so nothing can be sent to this address",
               name.text)
      .suggest(name.text, names_in(c.entities));
  const auto [entry, is_new] = c.undeclared.try_emplace(name.text);
  if (is_new) {
    entry->second = c.ir.entities.add({{.name = std::string{name.text}, .span = name.span}, true});
    c.namespaces.add({.entity = entry->second});
  }
  return c.ir.types.address_of(entry->second);
}

TypeId resolve_generic(Context& c, const ast::Type& type, const Namespace& home) {
  const std::string_view name = type.name.text;
  const GenericName* const generic = find_named(kGenerics, name);
  if (generic == nullptr && !name.empty()) {
    c.diags.error("E19", type.name.span, "there is no generic type `{}`", name)
        .suggest(name, names_of(kGenerics));
    return ir::kInvalid;
  }
  if (generic != nullptr && type.arguments.size() != generic->arity) {
    c.diags.error("E19", type.span, "`{}` has the wrong number of type arguments", name)
        .help(fmt::format("write `{}<{}>`", name, generic->arguments));
    return ir::kInvalid;
  }
  if (name == "Address") return resolve_address(c, type.arguments[0]);
  const std::vector<TypeId> parts =
      map_each(type.arguments, [&](const ast::Type& part) { return resolve_type(c, part, home); });
  if (name == "HashMap") return map_type(c, parts[0], parts[1], type.arguments[0].span);
  if (name == "Vec") return c.ir.types.vector(parts[0]);
  return name == "Option" ? c.ir.types.option(parts[0]) : c.ir.types.tuple(parts);
}

void report_unknown(Context& c, ast::Name name, const Namespace& home) {
  Diagnostic& error = c.diags.error("E20", name.span, "there is no type `{}`", name.text);
  std::vector<std::string_view> known = names_in(c.top.types);
  append(known, names_in(home.types));
  append(known, names_of(kPlainTypes));
  append(known, names_of(kIntegers));
  error.suggest(name.text, known);
  if (c.entities.contains(name.text)) error.help(fmt::format("write `Address<{}>`", name.text));
  if (c.inner_types.contains(name.text)) {
    error.help("several entities declare it, so it is visible only inside each");
  }
}

}  // namespace

bool is_builtin_type(std::string_view name) {
  return find_named(kIntegers, name) != nullptr || find_named(kPlainTypes, name) != nullptr ||
         find_named(kGenerics, name) != nullptr;
}

TypeId map_type(Context& c, TypeId key, TypeId value, Span span) {
  if (key != ir::kInvalid && !c.ir[key].is_word() && !c.ir[key].is_text()) {
    c.diags.error("V76", span, "{} cannot be a key", c.describe(key))
        .help("a key is a number, an address, a `bool`, bytes, text or an enum without payloads");
    return ir::kInvalid;
  }
  std::size_t levels = 1;
  for (TypeId inner = value; c.ir.is_map(inner); inner = c.ir[inner].value) ++levels;
  if (levels <= kMostMapLevels) return c.ir.types.map(key, value);
  c.diags.error("V73", span, "maps nest at most {} levels deep", kMostMapLevels);
  return ir::kInvalid;
}

std::optional<TypeId> find_type(Context& c, ast::Name name, const Namespace& home) {
  if (const IntegerName* const integer = find_named(kIntegers, name.text)) {
    return c.ir.types.integer(integer->number);
  }
  if (const PlainName* const plain = find_named(kPlainTypes, name.text)) return plain->type;
  for (const Namespace* const names : {&home, &std::as_const(c.top)}) {
    if (NamedType* const* named = find_in(names->types, name.text)) {
      return resolve(c, **named, name.span);
    }
  }
  const auto* const elsewhere = find_in(c.inner_types, name.text);
  if (elsewhere == nullptr || elsewhere->size() != 1) return std::nullopt;
  return resolve(c, *elsewhere->front(), name.span);
}

TypeId resolve_type(Context& c, const ast::Type& type, const Namespace& home) {
  if (!type.arguments.empty() || find_named(kGenerics, type.name.text) != nullptr) {
    const Nested nested(c);
    nested.demand_room(type.span);
    const TypeId resolved = resolve_generic(c, type, home);
    demand_small_type(c, resolved, type.span);
    return resolved;
  }
  if (const auto found = find_type(c, type.name, home)) return *found;
  report_unknown(c, type.name, home);
  return ir::kInvalid;
}

}  // namespace cambrian::check
