#include <fmt/format.h>

#include "ir/value.h"
#include "support/text.h"

namespace cambrian::ir {
namespace {

std::string in_quotes(std::string_view bytes) {
  std::string text = "\"";
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != ';';
    text += is_plain ? std::string{c} : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return text + '"';
}

class Formatter {
 public:
  Formatter(const Module& ir, bool has_map_literals)
      : ir_(ir), has_map_literals_(has_map_literals) {}

  [[nodiscard]] std::string text(TypeId id, const Value& value) const {
    const Type& type = ir_[ir_.unboxed(id)];
    switch (type.kind) {
      case TypeKind::boolean: return value.word.is_zero() ? "false" : "true";
      case TypeKind::address:
      case TypeKind::fixed_bytes:
        return value.instance ? instance(*value.instance, value)
                              : "0x" + value.word.hex(type.number.bits / 4U);
      case TypeKind::string: return in_quotes(value.bytes);
      case TypeKind::bytes: return 'b' + in_quotes(value.bytes);
      case TypeKind::vector:
        return fmt::format("array({})", join(map_each(value.values, [&](const Value& element) {
                             return text(type.value, element);
                           })));
      case TypeKind::map: return map(type, value);
      case TypeKind::record:
        return fmt::format("{} {{ {} }}", ir_[type.data].name, payload(type, value));
      case TypeKind::tuple: return fmt::format("({})", payload(type, value));
      case TypeKind::option:
        return value.word.is_zero() ? "none" : fmt::format("some({})", payload(type, value));
      case TypeKind::enumeration:
      case TypeKind::sum:
        return fmt::format("{}::{}{}", ir_[type.data].name, type.variants[value.word.low()].name,
                           value.values.empty() ? "" : fmt::format("({})", payload(type, value)));
      default: return type.number.decimal(value.word);
    }
  }

 private:
  [[nodiscard]] std::string instance(EntityId entity, const Value& value) const {
    std::vector<std::string> identity;
    for (const MemberId member : ir_[entity].identity) {
      identity.push_back(text(ir_[member].type, value.values[identity.size()]));
    }
    return fmt::format("{}.address({})", ir_[entity].name, join(identity));
  }

  [[nodiscard]] std::string payload(const Type& type, const Value& value) const {
    std::vector<std::string> parts;
    for (const Field& field : type.payload(value.word.low())) {
      const std::string part = text(field.type, value.values[parts.size()]);
      parts.push_back(type.kind == TypeKind::record ? fmt::format("{}: {}", field.name, part)
                                                    : part);
    }
    return join(parts);
  }

  [[nodiscard]] std::string map(const Type& type, const Value& value) const {
    std::vector<std::string> entries;
    entries.reserve(value.keys.size());
    for (const Value& key : value.keys) {
      entries.push_back(fmt::format("{}{} {}", text(type.key, key), has_map_literals_ ? " =>" : ",",
                                    text(type.value, value.values[entries.size()])));
    }
    if (entries.empty()) return "{}";
    return has_map_literals_ ? fmt::format("{{ {} }}", join(entries))
                             : fmt::format("{{}}.insert({})", join(entries, ").insert("));
  }

  const Module& ir_;
  bool has_map_literals_;
};

}  // namespace

std::string format_value(const Module& ir, TypeId type, const Value& value) {
  return Formatter(ir, true).text(type, value);
}

std::string format_values(const Module& ir, std::span<const TypeId> types,
                          std::span<const Value> values) {
  std::size_t next = 0;
  return join(
      map_each(values, [&](const Value& value) { return format_value(ir, types[next++], value); }));
}

std::string format_expression(const Module& ir, TypeId type, const Value& value) {
  const std::string text = Formatter(ir, false).text(type, value);
  return ir[ir.unboxed(type)].kind == TypeKind::record ? fmt::format("({})", text) : text;
}

std::string format_pin(const Module& ir, TypeId type, const Value& value) {
  if (value.keys.empty()) return format_expression(ir, type, value);
  std::vector<std::string> entries;
  entries.reserve(value.keys.size());
  for (const Value& key : value.keys) {
    entries.push_back(fmt::format("{} => {}", format_value(ir, ir[type].key, key),
                                  format_pin(ir, ir[type].value, value.values[entries.size()])));
  }
  return fmt::format("{{ {} }}", join(entries));
}

}  // namespace cambrian::ir
