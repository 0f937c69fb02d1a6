#include "solidity/unit.h"

#include <filesystem>

#include "ir/public_names.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {

using ir::public_name;

Program::Program(const ir::Module& module, const Sources& all_sources)
    : ir(module), sources(all_sources) {
  top_level.reserve_words(
      "CambrianFactory ICambrianFactory Error Panic error from layout at transient blobhash _");
  for (const ir::EntityId id : ir.entities.ids()) top_level.reserve(public_name(ir[id].name));
  for (const ir::EnumId id : ir.enums.ids()) {
    if (!ir[id].owner) top_level.reserve(public_name(ir[id].name));
  }
  for (const ir::SignalId id : ir.signals.ids()) {
    if (!ir[id].owner) top_level.reserve(public_name(ir[id].name));
  }
  const auto note_type = [&](ir::TypeId type) {
    while (ir.is_map(type)) type = ir[type].value;
    if (const auto entity = ir[type].entity) typed_addresses.insert(*entity);
  };
  for (const ir::MemberId id : ir.members.ids()) note_type(ir[id].type);
  for (const ir::RouteId id : ir.routes.ids()) {
    for (const ir::LocalId parameter : ir[id].parameters) note_type(ir[parameter].type);
    note_type(ir[id].result.value_or(ir::kBool));
  }
}

std::string source_path(const ir::Entity& entity) { return fmt::format("src/{}.sol", entity.name); }

Unit::Unit(const Program& program, std::string path)
    : program_(program), path_(std::move(path)), names_(&program.top_level) {}

void Unit::reserve(const std::string& name) {
  names_.reserve(name);
  reserved_.insert(name);
}

std::string Unit::claim(std::string_view wish) {
  const std::string base = public_name(wish);
  std::string name = names_.claim(base);
  while (locals_.contains(name)) name = names_.claim(base);
  return name;
}

std::string Unit::name_for(const std::string& key, std::string_view wish) {
  const auto [entry, is_new] = names_by_key_.try_emplace(key);
  if (is_new) entry->second = claim(wish);
  return entry->second;
}

std::string Unit::import(std::string_view path, const std::string& name) {
  if (path == path_) return name;
  const auto [entry, is_new] = imports_[std::string{path}].try_emplace(name, name);
  // Only the program's own names are kept free in every file.
  if (is_new && (reserved_.contains(name) || !path.starts_with("src/")))
    entry->second = claim(name);
  return entry->second;
}

std::string Unit::entity(ir::EntityId id) {
  return import(source_path(ir()[id]), public_name(ir()[id].name));
}

std::string Unit::declared(const ir::Declaration& declaration) {
  const std::string name = public_name(declaration.name);
  return declaration.owner ? fmt::format("{}.{}", entity(*declaration.owner), name)
                           : import(kTypesPath, name);
}

std::string Unit::type(ir::TypeId id) {
  const ir::Type& info = ir()[id];
  if (info.kind == ir::TypeKind::enumeration) return declared(ir()[info.enumeration]);
  if (info.kind != ir::TypeKind::map) return abi_type(ir(), id);
  const std::string key = type(info.key);
  const std::string value = type(info.value);
  const std::string wish =
      replace_all(fmt::format("{}To{}", capitalized(key), capitalized(value)), ".", "");
  return structure(
      wish, {{.name = "keys", .type = key + "[]"}, {.name = "values", .type = value + "[]"}});
}

Variable Unit::variable(std::string name, ir::TypeId id) {
  return {.name = std::move(name), .type = type(id), .in_memory = ir().is_map(id)};
}

std::string Unit::literal(ir::TypeId id, const Word& value) {
  const ir::Type& info = ir()[id];
  switch (info.kind) {
    case ir::TypeKind::boolean: return value.is_zero() ? "false" : "true";
    case ir::TypeKind::address: return address_literal(value);
    case ir::TypeKind::enumeration:
      return fmt::format("{}.{}", type(id),
                         public_name(ir()[info.enumeration].variants[value.low()]));
    case ir::TypeKind::map:
      return fmt::format("{}(new {}[](0), new {}[](0))", type(id), type(info.key),
                         type(info.value));
    default: break;
  }
  if (value == info.number.max() && info.number.bits >= Word::kLimbBits)
    return fmt::format("type({}).max", type(id));
  return info.number.decimal(value);
}

std::string Unit::structure(const std::string& wish, const std::vector<Variable>& fields) {
  const auto lines = map_each(
      fields, [](const Variable& field) { return fmt::format("{} {};", field.type, field.name); });
  const auto [entry, is_new] = structures_.try_emplace(join(lines, "\n"));
  if (!is_new) return entry->second;
  entry->second = claim(wish);
  structs_.gap();
  const auto body = structs_.block("struct {}", entry->second);
  structs_.lines(entry->first);
  return entry->second;
}

void Unit::once(const std::string& key, const std::function<void(Writer&)>& write) {
  if (!written_.insert(key).second) return;
  Writer out;
  write(out);
  helpers_.gap();
  helpers_.lines(out.text());
}

OutputFile Unit::finish(std::string_view contracts) const {
  Writer out;
  out.lines(
      "// SPDX-License-Identifier: UNLICENSED\n"
      "// Generated by cambrian. Change the Cambrian source, not this file.\n"
      "pragma solidity ^0.8.24;");
  out.gap();
  for (const auto& [path, names] : imports_) {
    const std::string relative = std::filesystem::path{path}
                                     .lexically_relative(std::filesystem::path{path_}.parent_path())
                                     .generic_string();
    const auto items = map_each(names, [](const auto& name) {
      return name.first == name.second ? name.first
                                       : fmt::format("{} as {}", name.first, name.second);
    });
    out.line("import {{{}}} from \"{}{}\";", join(items), relative.starts_with("../") ? "" : "./",
             relative);
  }
  for (const std::string_view part :
       {std::string_view{structs_.text()}, contracts, std::string_view{helpers_.text()}}) {
    out.gap();
    out.lines(part);
  }
  return {.path = path_, .text = out.text()};
}

std::string fit(std::string_view head, const std::vector<std::string>& items,
                std::string_view tail) {
  constexpr std::size_t kLongestLine = 110;
  std::string line = fmt::format("{}({}){}", head, join(items), tail);
  if (line.size() <= kLongestLine || items.size() < 2) return line;
  return fmt::format("{}(\n    {}\n){}", head, replace_all(join(items, ",\n"), "\n", "\n    "),
                     tail);
}

}  // namespace cambrian::solidity
