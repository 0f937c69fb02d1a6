#include "testing/random_types.h"

#include "support/text.h"

namespace cambrian::testing::generator {
namespace {

Text names_of(const TypeRefs& types) {
  return join(map_each(types, [](TypeRef type) { return type->name; }));
}

void inherit_from_parts(Type& type) {
  for (const TypeRef part : type.parts) {
    type.holds_map |= part->holds_map;
    type.holds_cycle |= part->holds_cycle;
    type.holds_address |= part->holds_address;
    type.holds_account |= part->holds_account;
  }
}

void set_payloads(Type& type, const std::vector<TypeRefs>& payloads) {
  type.payloads = payloads;
  for (const TypeRefs& payload : payloads) {
    type.labels.emplace_back(1, static_cast<char>('A' + type.labels.size()));
    append(type.parts, payload);
  }
}

}  // namespace

bool Type::reaches(TypeRef other, int depth) const {
  if (this == other) return true;
  return depth > 0 && std::any_of(parts.begin() + (kind == Kind::map ? 1 : 0), parts.end(),
                                  [&](TypeRef part) { return part->reaches(other, depth - 1); });
}

Text Type::variant(std::size_t index, const Texts& payload) const {
  return fill(payload.empty() ? "$::$" : "$::$($)", {name, labels[index], join(payload)});
}

Texts texts_of(const Typeds& items) {
  return map_each(items, [](const Typed& item) { return item.text; });
}

TypeRefs types_of(const Typeds& items) {
  return map_each(items, [](const Typed& item) { return item.type; });
}

Text formals(const Typeds& parameters) {
  return join(map_each(parameters, [](const Typed& p) { return p.text + ": " + p.type->name; }));
}

void Types::choose(const Texts& entities) {
  chosen_ = dice_.several(1, 3, [&] { return any_width(); });
  const auto perhaps = [&](unsigned percent, const std::function<TypeRef()>& make) {
    if (dice_.chance(percent)) chosen_.push_back(make());
  };
  perhaps(30, [&] { return u256(); });
  perhaps(25, [&] { return basic(Kind::boolean); });
  perhaps(15, [&] { return basic(Kind::address); });
  perhaps(25, [&] { return basic(Kind::account); });
  perhaps(dice_.with(Feature::sends, 40), [&] { return instance(dice_.pick(entities)); });
  perhaps(15, [&] { return fixed_bytes(dice_.chance(50) ? 4 : 32); });
  perhaps(20, [&] { return enumeration(); });
  perhaps(dice_.with(Feature::texts, 60), [&] { return basic(Kind::string); });
  perhaps(dice_.with(Feature::texts, 35), [&] { return basic(Kind::bytes); });
  for (const unsigned percent : {95, 75, 45, 20}) perhaps(percent, [&] { return compound(); });
}

TypeRef Types::any(const std::function<bool(const Type&)>& test) {
  const TypeRefs fitting = those(chosen_, [&](TypeRef type) { return !test || test(*type); });
  return fitting.empty() ? u8() : dice_.pick_recent(fitting);
}

TypeRef Types::compound() {
  const auto some = [&](std::size_t least, std::size_t most) {
    return dice_.several(least, most, [&] { return any(); });
  };
  return dice_.choose<TypeRef>({
      {30,
       [&] {
         const TypeRef key = any(&Type::is_key);
         return map(key, any());
       }},
      {18, [&] { return vector(any()); }},
      {18, [&] { return record(some(1, 3)); }},
      {9, [&] { return option(any()); }},
      {8, [&] { return tuple(some(2, 3)); }},
      {9,
       [&] {
         std::vector<TypeRefs> payloads = dice_.several(0, 2, [&] { return some(0, 2); });
         payloads.push_back(some(1, 2));
         dice_.shuffle(payloads);
         return sum(payloads);
       }},
      {4, [&] { return self_containing(); }},
      {1, [&] { return record(dice_.several(13, 18, [&] { return any(&Type::is_key); })); }},
  });
}

TypeRef Types::intern(Type type) {
  const auto found = std::ranges::find_if(all_, [&](const Type& other) {
    return other.kind == type.kind && other.name == type.name && other.parts == type.parts;
  });
  if (found != all_.end()) return &*found;
  inherit_from_parts(type);
  if (type.kind == Kind::enumeration || type.kind >= Kind::record) declare(type);
  return &all_.emplace_back(std::move(type));
}

void Types::declare(const Type& type) {
  Texts entries = type.labels;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (type.kind == Kind::record) {
      entries[i] += ": " + type.parts[i]->name;
    } else if (!type.payloads[i].empty()) {
      entries[i] += "(" + names_of(type.payloads[i]) + ")";
    }
  }
  declarations_.push_back(
      fill("$ $ { $ }", {type.kind == Kind::record ? "record" : "enum", type.name, join(entries)}));
}

TypeRef Types::basic(Kind kind) {
  const Map<Kind, Text> names{{Kind::boolean, "bool"},
                              {Kind::address, "address"},
                              {Kind::account, "address"},
                              {Kind::string, "String"},
                              {Kind::bytes, "bytes"}};
  return intern({.kind = kind,
                 .name = names.at(kind),
                 .number = {.bits = 160},
                 .holds_address = kind == Kind::address,
                 .holds_account = kind == Kind::account});
}

TypeRef Types::integer(IntType number) {
  const Text sign = number.is_signed ? "i" : "u";
  return intern({.kind = Kind::integer,
                 .name = number.bits == Word::kBits ? "U256" : sign + std::to_string(number.bits),
                 .number = number});
}

TypeRef Types::any_width() {
  const auto bits = static_cast<std::uint16_t>(8U << dice_.below(6));
  return integer({.bits = bits, .is_signed = bits < Word::kBits && dice_.chance(40)});
}

TypeRef Types::fixed_bytes(std::uint16_t size) {
  return intern({.kind = Kind::fixed_bytes,
                 .name = "bytes" + std::to_string(size),
                 .number = {.bits = static_cast<std::uint16_t>(8 * size)}});
}

TypeRef Types::instance(const Text& entity) {
  return intern({.kind = Kind::instance,
                 .name = fill("Address<$>", {entity}),
                 .labels = {entity},
                 .holds_account = true});
}

TypeRef Types::vector(TypeRef element) {
  return intern(
      {.kind = Kind::vector, .name = fill("Vec<$>", {element->name}), .parts = {element}});
}

TypeRef Types::map(TypeRef key, TypeRef value) {
  return intern({.kind = Kind::map,
                 .name = fill("HashMap<$, $>", {key->name, value->name}),
                 .parts = {key, value},
                 .holds_map = true});
}

TypeRef Types::option(TypeRef payload) {
  return intern(
      {.kind = Kind::option, .name = fill("Option<$>", {payload->name}), .parts = {payload}});
}

TypeRef Types::tuple(const TypeRefs& components) {
  Type type{.kind = Kind::tuple, .name = "(" + names_of(components) + ")", .parts = components};
  while (type.labels.size() < components.size())
    type.labels.push_back(std::to_string(type.labels.size()));
  return intern(type);
}

TypeRef Types::enumeration() {
  Type type{.kind = Kind::enumeration, .name = dice_.global("Mode")};
  set_payloads(type, std::vector<TypeRefs>(dice_.between(1, 4)));
  return intern(type);
}

TypeRef Types::record(const TypeRefs& fields) {
  return intern({.kind = Kind::record,
                 .name = dice_.global("Rec"),
                 .parts = fields,
                 .labels = dice_.labels(fields.size())});
}

TypeRef Types::sum(const std::vector<TypeRefs>& payloads) {
  Type type{.kind = Kind::sum, .name = dice_.global("Sum")};
  set_payloads(type, payloads);
  return intern(type);
}

TypeRef Types::self_containing() {
  const TypeRef label = any();
  const TypeRef key = dice_.chance(25) ? any(&Type::is_key) : nullptr;
  // The link inherits from the type before that has its parts.
  Type& type = all_.emplace_back(Type{.name = dice_.global("Tree"),
                                      .parts = {label, key == nullptr ? label : map(key, label)},
                                      .holds_cycle = true});
  inherit_from_parts(type);
  type.parts.clear();
  const auto* const link = dice_.choose<TypeRef>({
      {when(key != nullptr, 1), [&] { return map(key, &type); }},
      {when(key == nullptr, 1), [&] { return vector(&type); }},
      {when(key == nullptr, 1), [&] { return option(&type); }},
  });
  if (dice_.chance(60)) {
    type.kind = Kind::record;
    type.parts = {label, link};
    type.labels = dice_.labels(2);
  } else {
    type.kind = Kind::sum;
    set_payloads(type, {{label}, {link, label}});
  }
  declare(type);
  return &type;
}

}  // namespace cambrian::testing::generator
