#include "ir/abi.h"

#include <fmt/format.h>

#include "ir/public_names.h"
#include "support/hash.h"
#include "support/text.h"

namespace cambrian::ir {
namespace {

constexpr std::size_t kSlot = 32;

std::string slot(const Word& word) { return word.big_endian(); }

/// Fixed bytes stand at the left of their slot.
unsigned padding_bits(const Type& type) {
  return type.kind == TypeKind::fixed_bytes ? Word::kBits - type.number.bits : 0;
}

std::size_t head_size(const Module& ir, const Type& type) {
  if (type.is_dynamic || type.is_word()) return kSlot;
  std::size_t size = type.has_tag() ? kSlot : 0;
  for (const Field& field : type.fields) size += head_size(ir, ir[field.type]);
  return size;
}

/// Lays out values as a tuple: each static one in place, and each dynamic one behind an offset.
class Encoder {
 public:
  explicit Encoder(const Module& ir) : ir_(ir) {}

  Encoder& add(TypeId id, const Value& value) {
    return add_part(ir_[id].is_dynamic, encoded(id, value));
  }

  Encoder& add_fields(TypeId id, const Value& value) {
    if (ir_[id].has_tag()) add_part(false, slot(value.word));
    for (std::size_t i = 0; i < ir_[id].fields.size(); ++i) {
      add(ir_[id].fields[i].type, field_of(ir_, id, value, i));
    }
    return *this;
  }

  std::string finish() {
    for (const auto& [at, offset] : offsets_) head_.replace(at, kSlot, slot(head_.size() + offset));
    return head_ + tail_;
  }

 private:
  Encoder& add_part(bool is_dynamic, const std::string& bytes) {
    if (is_dynamic) {
      offsets_.emplace_back(head_.size(), tail_.size());
      head_.append(kSlot, '\0');
    }
    (is_dynamic ? tail_ : head_) += bytes;
    return *this;
  }

  static std::string text(const std::string& bytes) {
    return slot(bytes.size()) + bytes + std::string((kSlot - (bytes.size() % kSlot)) % kSlot, '\0');
  }

  [[nodiscard]] std::string array(TypeId element, const std::vector<Value>& values) const {
    Encoder inner(ir_);
    for (const Value& value : values) inner.add(element, value);
    return slot(values.size()) + inner.finish();
  }

  [[nodiscard]] std::string encoded(TypeId id, const Value& value) const {
    const Type& type = ir_[id];
    if (type.is_word()) return slot(value.word << padding_bits(type));
    if (type.is_text()) return text(value.bytes);
    Encoder inner(ir_);
    switch (type.kind) {
      case TypeKind::vector: return array(type.value, value.values);
      case TypeKind::map:
        inner.add_part(true, array(type.key, value.keys));
        return inner.add_part(true, array(type.value, value.values)).finish();
      case TypeKind::boxed:
        return text(value == default_of(ir_, id) ? "" : inner.add(type.value, value).finish());
      default: return inner.add_fields(id, value).finish();
    }
  }

  const Module& ir_;
  std::string head_;
  std::string tail_;
  std::vector<std::pair<std::size_t, std::size_t>> offsets_;
};

/// Reads the values of a tuple in turn. Each function returns false if the bytes are malformed.
class Decoder {
 public:
  Decoder(const Module& ir, std::string_view bytes) : ir_(ir), bytes_(bytes) {}

  bool next(TypeId id, Value& out) {
    const Type& type = ir_[id];
    if (type.is_word()) return word(id, out.word);
    if (!type.is_dynamic) return fields(type, out);
    std::optional<Decoder> inner = follow();
    return inner && inner->dynamic(id, out);
  }

  bool fields(const Type& type, Value& out) {
    if (type.has_tag() && !(raw(out.word) && out.word < type.variants.size())) return false;
    const std::span<const Field> payload = type.payload(out.word.low());
    for (const Field& field : type.fields) {
      Value part;
      if (!next(field.type, part)) return false;
      if (&field >= payload.data() && out.values.size() < payload.size()) {
        out.values.push_back(std::move(part));
      }
    }
    return true;
  }

 private:
  bool raw(Word& out) {
    if (bytes_.size() - position_ < kSlot) return false;
    out = Word::from_big_endian(bytes_.substr(position_, kSlot));
    position_ += kSlot;
    return true;
  }

  bool word(TypeId id, Word& out) {
    const Type& type = ir_[id];
    if (!raw(out) || !(out & low_mask(padding_bits(type))).is_zero()) return false;
    out = out >> padding_bits(type);
    return type.variants.empty() ? type.number.holds(out) : out <= ir_.max_of(id);
  }

  std::optional<Decoder> follow() {
    Word offset;
    if (!raw(offset) || offset > bytes_.size()) return std::nullopt;
    return Decoder(ir_, bytes_.substr(offset.low()));
  }

  bool count(std::size_t size_of_each, std::size_t& out) {
    Word length;
    if (!raw(length) || length > (bytes_.size() - position_) / size_of_each) return false;
    out = length.low();
    return true;
  }

  bool array(TypeId element, std::vector<Value>& out) {
    std::size_t length = 0;
    if (!count(head_size(ir_, ir_[element]), length)) return false;
    out.resize(length);
    Decoder inner(ir_, bytes_.substr(position_));
    return std::ranges::all_of(out, [&](Value& value) { return inner.next(element, value); });
  }

  bool dynamic(TypeId id, Value& out) {
    const Type& type = ir_[id];
    if (type.is_structure()) return fields(type, out);
    if (type.kind == TypeKind::vector) return array(type.value, out.values);
    if (type.kind == TypeKind::map) {
      std::optional<Decoder> keys = follow();
      std::optional<Decoder> values = follow();
      return keys && values && keys->array(type.key, out.keys) &&
             values->array(type.value, out.values) && out.keys.size() == out.values.size();
    }
    std::size_t length = 0;
    if (!count(1, length)) return false;
    const std::string_view content = bytes_.substr(position_, length);
    if (type.is_text()) {
      out.bytes = content;
    } else if (content.empty()) {
      out = default_of(ir_, id);
    } else {
      return Decoder(ir_, content).next(type.value, out);
    }
    return true;
  }

  const Module& ir_;
  std::string_view bytes_;
  std::size_t position_ = 0;
};

}  // namespace

std::string abi_type(const Module& ir, TypeId type) {
  const Type& info = ir[type];
  switch (info.kind) {
    case TypeKind::integer:
    case TypeKind::enumeration:
      return fmt::format("{}int{}", info.number.is_signed ? "" : "u", info.number.bits);
    case TypeKind::address: return "address";
    case TypeKind::string: return "string";
    case TypeKind::boxed: return "bytes";
    case TypeKind::vector: return abi_type(ir, info.value) + "[]";
    case TypeKind::map:
      return fmt::format("({}[],{}[])", abi_type(ir, info.key), abi_type(ir, info.value));
    default: break;
  }
  if (!info.is_structure()) return ir.type_name(type);
  std::vector<TypeId> parts = info.parts();
  if (info.has_tag()) parts.insert(parts.begin(), kU8);
  return signature(ir, "", parts);
}

std::string signature(const Module& ir, std::string_view name, const std::vector<TypeId>& types) {
  return fmt::format("{}({})", name,
                     join(map_each(types, [&](TypeId type) { return abi_type(ir, type); }), ","));
}

std::string signature(const Module& ir, RouteId route) {
  return signature(ir, public_name(ir[route].name), ir.types_of(ir[route].parameters));
}

std::string signature(const Module& ir, SignalId signal) {
  return signature(ir, public_name(ir[signal].name), types_of(ir[signal].fields));
}

std::string selector(std::string_view signature) {
  return keccak256(signature).big_endian().substr(0, kSelectorSize);
}

bool spreads_result(const Module& ir, RouteId route) {
  const Type& result = ir[ir[route].result.value_or(kBool)];
  return ir[route].role == Route::Role::getter ? result.is_structure()
                                               : result.kind == TypeKind::tuple;
}

std::string encode(const Module& ir, std::span<const TypeId> types, std::span<const Value> values) {
  Encoder encoder(ir);
  for (std::size_t i = 0; i < types.size(); ++i) encoder.add(types[i], values[i]);
  return encoder.finish();
}

std::optional<std::vector<Value>> decode(const Module& ir, std::span<const TypeId> types,
                                         std::string_view bytes) {
  Decoder decoder(ir, bytes);
  std::vector<Value> values(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (!decoder.next(types[i], values[i])) return std::nullopt;
  }
  return values;
}

std::string encode_reply(const Module& ir, RouteId route, const Value& result) {
  const TypeId type = ir[route].result.value_or(kInvalid);
  Encoder encoder(ir);
  return (spreads_result(ir, route) ? encoder.add_fields(type, result) : encoder.add(type, result))
      .finish();
}

std::optional<Value> decode_reply(const Module& ir, RouteId route, std::string_view bytes) {
  const TypeId type = ir[route].result.value_or(kInvalid);
  Decoder decoder(ir, bytes);
  Value result;
  const bool fits =
      spreads_result(ir, route) ? decoder.fields(ir[type], result) : decoder.next(type, result);
  return fits ? std::optional{std::move(result)} : std::nullopt;
}

std::string encode_packed(const Module& ir, std::span<const TypeId> types,
                          std::span<const Value> values) {
  std::string bytes;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Type& type = ir[types[i]];
    if (type.is_word()) {
      bytes += slot(values[i].word).substr(kSlot - ((type.number.bits + 7U) / 8U));
    }
    bytes += values[i].bytes;
    if (type.kind != TypeKind::vector) continue;
    for (const Value& element : values[i].values) {
      bytes += slot(element.word << padding_bits(ir[type.value]));
    }
  }
  return bytes;
}

}  // namespace cambrian::ir
