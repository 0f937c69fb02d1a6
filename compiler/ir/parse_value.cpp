#include "ir/value.h"
#include "ir/world.h"
#include "support/text.h"

namespace cambrian::ir {
namespace {

/// Each function leaves its result in `out`, and returns false if the text does not fit.
class ValueParser {
 public:
  ValueParser(const Module& ir, std::string_view text) : ir_(ir), rest_(text) {}

  bool whole(TypeId type, Value& out) { return value(type, out) && trim(rest_).empty(); }

 private:
  /// Only a type that contains itself can nest as deep as this.
  static constexpr unsigned kDeepest = 1000;

  bool take(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view name() {
    rest_ = trim(rest_);
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" ,=:.(){}"));
    rest_.remove_prefix(found.size());
    return found;
  }

  bool value(TypeId id, Value& out) {
    const bool fits = ++depth_ <= kDeepest && of_kind(ir_[ir_.unboxed(id)], out);
    --depth_;
    return fits;
  }

  bool of_kind(const Type& type, Value& out) {
    switch (type.kind) {
      case TypeKind::boolean:
        out.word = take("true") ? 1 : 0;
        return out.word == 1 || take("false");
      case TypeKind::string: return text(out);
      case TypeKind::bytes: return take("b") && text(out);
      case TypeKind::vector: return take("array(") && entries(type, ")", out);
      case TypeKind::map: return take("{") && entries(type, "}", out);
      case TypeKind::record:
        return name() == ir_[type.data].name && take("{") && payload(type, out) && take("}");
      case TypeKind::tuple: return take("(") && payload(type, out) && take(")");
      case TypeKind::option:
        if (take("none")) return true;
        out.word = kSome;
        return take("some(") && payload(type, out) && take(")");
      case TypeKind::enumeration:
      case TypeKind::sum: return name() == ir_[type.data].name && take("::") && variant(type, out);
      default: return number(type, out);
    }
  }

  bool variant(const Type& type, Value& out) {
    const auto found = std::ranges::find(type.variants, name(), &Variant::name);
    if (found == type.variants.end()) return false;
    out.word = static_cast<std::uint64_t>(found - type.variants.begin());
    return found->count == 0 || (take("(") && payload(type, out) && take(")"));
  }

  bool payload(const Type& type, Value& out) {
    return std::ranges::all_of(type.payload(out.word.low()), [&](const Field& field) {
      return (out.values.empty() || take(",")) &&
             (type.kind != TypeKind::record || (name() == field.name && take(":"))) &&
             value(field.type, out.values.emplace_back());
    });
  }

  bool entries(const Type& type, std::string_view closer, Value& out) {
    while (!take(closer)) {
      Value key;
      Value held;
      if (!out.values.empty() && !take(",")) return false;
      if (type.kind == TypeKind::map && !(value(type.key, key) && take("=>"))) return false;
      if (!value(type.value, held)) return false;
      type.kind == TypeKind::map ? out.insert(std::move(key), std::move(held))
                                 : out.values.push_back(std::move(held));
    }
    return true;
  }

  bool text(Value& out) {
    if (!take("\"") || rest_.find('"') == std::string_view::npos) return false;
    out.bytes = decode_escapes(rest_.substr(0, rest_.find('"')));
    rest_.remove_prefix(rest_.find('"') + 1);
    return true;
  }

  bool instance(std::string_view entity, Value& out) {
    for (const EntityId id : ir_.own_entities()) {
      if (ir_[id].name == entity) out.instance = id;
    }
    if (!out.instance) return false;
    for (const MemberId member : ir_[*out.instance].identity) {
      if (!out.values.empty() && !take(",")) return false;
      if (!value(ir_[member].type, out.values.emplace_back())) return false;
    }
    out.word = instance_address(ir_, *out.instance, out.values);
    return take(")");
  }

  bool number(const Type& type, Value& out) {
    const bool negative = take("-");
    const std::string_view digits = name();
    if (type.kind == TypeKind::address && take(".address(")) return instance(digits, out);
    const auto size =
        digits.starts_with("0x") ? Word::parse(digits.substr(2), 16) : Word::parse(digits, 10);
    if (!size || *size > (negative ? -type.number.min() : type.number.max())) return false;
    out.word = negative ? -*size : *size;
    return true;
  }

  const Module& ir_;
  std::string_view rest_;
  unsigned depth_ = 0;
};

}  // namespace

std::optional<Value> parse_value(const Module& ir, TypeId type, std::string_view text) {
  Value value;
  if (!ValueParser(ir, text).whole(type, value)) return std::nullopt;
  return value;
}

}  // namespace cambrian::ir
