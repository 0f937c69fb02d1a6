#include "ir/value.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace cambrian::ir {
namespace {

class ValueParser {
 public:
  ValueParser(const Module& ir, std::string_view text) : ir_(ir), rest_(text) {}

  std::optional<Value> whole(TypeId type) {
    std::optional<Value> parsed = value(type);
    return trim(rest_).empty() ? parsed : std::nullopt;
  }

 private:
  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::optional<Value> value(TypeId type) {
    if (!ir_.is_map(type)) {
      const std::optional<Word> parsed = word(type);
      return parsed ? std::optional{Value{.word = *parsed}} : std::nullopt;
    }
    if (!take("{")) return std::nullopt;
    Value map;
    while (!take("}")) {
      if (!map.keys.empty() && !take(",")) return std::nullopt;
      const std::optional<Word> key = word(ir_[type].key);
      std::optional<Value> held = key && take("=>") ? value(ir_[type].value) : std::nullopt;
      if (!key || !held) return std::nullopt;
      map.insert(*key, std::move(*held));
    }
    return map;
  }

  std::optional<Word> word(TypeId id) {
    const bool negative = take("-");
    const std::string_view text = rest_.substr(0, rest_.find_first_of(" ,=}"));
    rest_.remove_prefix(text.size());
    const Type& type = ir_[id];
    if (type.kind == TypeKind::boolean || type.kind == TypeKind::enumeration) {
      for (Word index; index <= ir_.max_of(id) && !negative; index = index + 1) {
        if (format_value(ir_, id, {.word = index}) == text) return index;
      }
      return std::nullopt;
    }
    const auto size =
        text.starts_with("0x") ? Word::parse(text.substr(2), 16) : Word::parse(text, 10);
    const Word limit = negative ? -type.number.min() : type.number.max();
    if (!size || *size > limit) return std::nullopt;
    return negative ? -*size : *size;
  }

  const Module& ir_;
  std::string_view rest_;
};

}  // namespace

std::optional<std::size_t> Value::find(const Word& key) const {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) return std::nullopt;
  return found - keys.begin();
}

void Value::insert(const Word& key, Value value) {
  if (const auto at = find(key)) {
    values[*at] = std::move(value);
  } else {
    keys.push_back(key);
    values.push_back(std::move(value));
  }
}

void Value::remove(const Word& key) {
  const auto at = find(key);
  if (!at) return;
  std::swap(keys[*at], keys.back());
  std::swap(values[*at], values.back());
  keys.pop_back();
  values.pop_back();
}

bool Value::is_blank() const {
  return word.is_zero() && std::ranges::all_of(values, &Value::is_blank);
}

std::string format_value(const Module& ir, TypeId type, const Value& value) {
  const Type& info = ir[type];
  switch (info.kind) {
    case TypeKind::boolean: return value.word.is_zero() ? "false" : "true";
    case TypeKind::address: return "0x" + value.word.hex(kAddressBits / 4);
    case TypeKind::enumeration:
      return fmt::format("{}::{}", ir[info.enumeration].name,
                         ir[info.enumeration].variants[value.word.low()]);
    case TypeKind::map: break;
    default: return info.number.decimal(value.word);
  }
  std::vector<std::string> entries;
  entries.reserve(value.keys.size());
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    entries.push_back(fmt::format("{} => {}", format_value(ir, info.key, {.word = value.keys[i]}),
                                  format_value(ir, info.value, value.values[i])));
  }
  return entries.empty() ? "{}" : fmt::format("{{ {} }}", join(entries));
}

ExprId expression_of(Module& ir, TypeId type, const Value& value, Span span) {
  ExprId result = ir.literal(type, value.word, span);
  for (std::size_t i = 0; i < value.keys.size(); ++i) {
    const ExprId key = ir.literal(ir[type].key, value.keys[i], span);
    const ExprId held = expression_of(ir, ir[type].value, value.values[i], span);
    result = ir.primitive(Op::map_insert, {result, key, held}, span);
  }
  return result;
}

std::optional<Value> parse_value(const Module& ir, TypeId type, std::string_view text) {
  return ValueParser(ir, text).whole(type);
}

}  // namespace cambrian::ir
