#include "ir/value.h"

#include <algorithm>

namespace cambrian::ir {

std::optional<std::size_t> Value::find(const Value& key) const {
  const auto found = std::ranges::find_if(
      keys, [&](const Value& own) { return own.word == key.word && own.bytes == key.bytes; });
  if (found == keys.end()) return std::nullopt;
  return found - keys.begin();
}

void Value::insert(Value key, Value value) {
  if (const auto at = find(key)) {
    values[*at] = std::move(value);
  } else {
    keys.push_back(std::move(key));
    values.push_back(std::move(value));
  }
}

void Value::remove(const Value& key) {
  const auto at = find(key);
  if (!at) return;
  std::swap(keys[*at], keys.back());
  std::swap(values[*at], values.back());
  keys.pop_back();
  values.pop_back();
}

Value default_of(const Module& ir, TypeId type) {
  return {.values = map_each(ir[ir.unboxed(type)].payload(0),
                             [&](const Field& field) { return default_of(ir, field.type); })};
}

Value field_of(const Module& ir, TypeId type, const Value& structure, std::size_t field) {
  const Type& info = ir[ir.unboxed(type)];
  const std::size_t first = info.has_tag() ? info.variants[structure.word.low()].first : 0;
  if (field >= first && field - first < structure.values.size()) {
    return structure.values[field - first];
  }
  return default_of(ir, info.fields[field].type);
}

bool is_blank(const Module& ir, TypeId type, const Value& value) {
  if (!ir.is_map(type)) return value == default_of(ir, type);
  return std::ranges::all_of(value.values,
                             [&](const Value& held) { return is_blank(ir, ir[type].value, held); });
}

ExprId expression_of(Module& ir, TypeId type, const Value& value, Span span) {
  const Type& info = ir[type];
  const auto each = [&](const auto& type_at) {
    Exprs parts;
    for (const Value& part : value.values) {
      parts.push_back(expression_of(ir, type_at(parts.size()), part, span));
    }
    return parts;
  };
  if (value.instance) {
    const std::vector<MemberId>& identity = ir[*value.instance].identity;
    return ir.convert(ir.add(AddressOf{*value.instance},
                             each([&](std::size_t i) { return ir[identity[i]].type; }),
                             ir.types.address_of(*value.instance), span),
                      type);
  }
  if (info.is_word() || value == default_of(ir, type)) return ir.literal(type, value.word, span);
  if (info.is_text()) return ir.text(type, value.bytes, span);
  if (info.kind == TypeKind::boxed) {
    return ir.convert(expression_of(ir, info.value, value, span), type);
  }
  if (info.is_structure()) {
    const std::span<const Field> payload = info.payload(value.word.low());
    if (payload.empty() && value.word.is_zero()) return ir.literal(type, 0, span);
    return ir.add(Construct{value.word.low()}, each([&](std::size_t i) { return payload[i].type; }),
                  type, span);
  }
  Exprs held = each([&](std::size_t /*position*/) { return info.value; });
  if (info.kind == TypeKind::vector) return ir.primitive(Op::vector, std::move(held), span);
  ExprId map = ir.literal(type, 0, span);
  for (std::size_t i = 0; i < held.size(); ++i) {
    map = ir.primitive(Op::map_insert,
                       {map, expression_of(ir, info.key, value.keys[i], span), held[i]}, span);
  }
  return map;
}

}  // namespace cambrian::ir
