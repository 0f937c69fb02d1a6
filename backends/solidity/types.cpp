#include "ir/abi.h"
#include "ir/public_names.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "solidity/unit.h"
#include "support/text.h"

// The Solidity types that hold the core's values.
namespace cambrian::solidity {
namespace {

using ir::public_name;
using ir::TypeKind;

std::string members(const std::vector<Variable>& fields) {
  return join(
      map_each(fields,
               [](const Variable& field) { return fmt::format("{} {};", field.type, field.name); }),
      "\n");
}

}  // namespace

Anonymous Unit::anonymous(ir::TypeId id) {
  const std::string key = type_key(ir(), id);
  if (const auto found = program_.shared.find(key); found != program_.shared.end())
    return found->second;
  if (const auto found = anonymous_.find(key); found != anonymous_.end()) return found->second;
  Anonymous named{.type = id, .name = claim(type_label(ir(), id))};
  if (ir()[id].has_tag()) named.tag = claim(named.name + "_Tag");
  anonymous_.emplace(key, named);
  Writer out;
  write_type(out, id, named.name, named.tag);
  structs_.gap();
  structs_.lines(out.text());
  return named;
}

std::string Unit::type(ir::TypeId id) {
  const ir::Type& info = ir()[id];
  if (info.kind == TypeKind::vector) return type(info.value) + "[]";
  if (is_anonymous(info)) {
    const std::string name = anonymous(id).name;
    return top_level().is_taken(name) ? import(kTypesPath, name) : name;
  }
  return info.is_declared() ? declared(ir()[info.data]) : ir::abi_type(ir(), id);
}

std::string Unit::tag_type(ir::TypeId id) {
  const ir::Type& info = ir()[id];
  if (info.kind == TypeKind::enumeration) return type(id);
  if (info.kind == TypeKind::sum) {
    const ir::Data& data = ir()[info.data];
    return declared({.name = data.name + "_Tag", .owner = data.owner});
  }
  const std::string name = anonymous(id).tag;
  return top_level().is_taken(name) ? import(kTypesPath, name) : name;
}

std::string Unit::tag(ir::TypeId id, std::size_t variant) {
  return fmt::format("{}.{}", tag_type(id), public_name(ir()[id].variants[variant].name));
}

Variable Unit::variable(std::string name, ir::TypeId id) {
  return {.name = std::move(name), .type = type(id), .in_memory = !ir()[id].is_word()};
}

std::vector<Variable> Unit::fields(ir::TypeId id) {
  const ir::Type& info = ir()[id];
  if (info.kind == TypeKind::map) {
    return {{.name = "keys", .type = type(info.key) + "[]", .in_memory = true},
            {.name = "values", .type = type(info.value) + "[]", .in_memory = true}};
  }
  std::vector<Variable> all;
  if (info.has_tag()) all.push_back({.name = "tag", .type = tag_type(id)});
  for (std::size_t i = 0; i < info.fields.size(); ++i)
    all.push_back(variable(field_name(ir(), id, i), info.fields[i].type));
  return all;
}

std::string Unit::literal(ir::TypeId id, const Word& value) {
  const ir::Type& info = ir()[id];
  switch (info.kind) {
    case TypeKind::boolean: return value.is_zero() ? "false" : "true";
    case TypeKind::address: return address_literal(value);
    case TypeKind::enumeration: return tag(id, value.low());
    case TypeKind::fixed_bytes:
      return fmt::format("{}({})", type(id),
                         value.is_zero() ? "0" : "0x" + value.hex(info.number.bits / 4U));
    case TypeKind::integer:
      if (value == info.number.max() && info.number.bits >= Word::kLimbBits)
        return fmt::format("type({}).max", type(id));
      return info.number.decimal(value);
    case TypeKind::string: return R"("")";
    case TypeKind::bytes:
    case TypeKind::boxed: return R"(bytes(""))";
    case TypeKind::vector: return fmt::format("new {}(0)", type(id));
    default: return default_helper(*this, id) + "()";
  }
}

void Unit::write_type(Writer& out, ir::TypeId id, const std::string& name, const std::string& tag) {
  const ir::Type& info = ir()[id];
  const auto write_enum = [&](const std::string& own) {
    const auto block = out.block("enum {}", own);
    out.lines(
        join(map_each(info.variants, [](const ir::Variant& one) { return public_name(one.name); }),
             ",\n"));
  };
  if (info.kind == TypeKind::enumeration) {
    write_enum(name);
    return;
  }
  {
    const auto block = out.block("struct {}", name);
    out.lines(members(fields(id)));
  }
  out.gap();
  if (info.has_tag()) write_enum(tag);
}

std::string Unit::structure(const std::string& wish, const std::vector<Variable>& fields,
                            std::string_view purpose) {
  const std::string text = members(fields);
  const auto [entry, is_new] = structures_.try_emplace(fmt::format("{} {}", purpose, text));
  if (!is_new) return entry->second;
  entry->second = claim(wish);
  structs_.gap();
  const auto body = structs_.block("struct {}", entry->second);
  structs_.lines(text);
  return entry->second;
}

}  // namespace cambrian::solidity
