#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace cambrian::ir {

/// A value of any type, for use outside hot loops. That of a box is that of its structure.
struct Value {
  Word word;                  ///< A word, or the number of a structure's variant.
  std::string bytes;          ///< A text.
  std::vector<Value> keys;    ///< Of a map, in order.
  std::vector<Value> values;  ///< Of a map or a `Vec`, or the payload of a structure's variant.
  /// Set on an address that is `E.address(values)`, whose number differs between consumers.
  std::optional<EntityId> instance;

  bool operator==(const Value&) const = default;

  [[nodiscard]] std::optional<std::size_t> find(const Value& key) const;
  void insert(Value key, Value value);
  /// The last entry takes the place of the one removed.
  void remove(const Value& key);
};

Value default_of(const Module& ir, TypeId type);
/// One of `Type::fields`, which is the default if it belongs to another variant.
Value field_of(const Module& ir, TypeId type, const Value& structure, std::size_t field);
/// In the sense of `Op::map_only`.
bool is_blank(const Module& ir, TypeId type, const Value& value);

ExprId expression_of(Module& ir, TypeId type, const Value& value, Span span);

/// The value in the language's syntax. In a text, each byte outside printable ASCII is `\xHH`, and
/// so are `"`, `\` and `;`.
std::string format_value(const Module& ir, TypeId type, const Value& value);
/// Several, with commas.
std::string format_values(const Module& ir, std::span<const TypeId> types,
                          std::span<const Value> values);
/// A value where the grammar takes only an expression, which cannot hold a map literal or start
/// with a record. A pin may be a map literal.
std::string format_expression(const Module& ir, TypeId type, const Value& value);
std::string format_pin(const Module& ir, TypeId type, const Value& value);

/// Reads what `format_value` writes. Empty if the text is not a value of the type.
std::optional<Value> parse_value(const Module& ir, TypeId type, std::string_view text);

}  // namespace cambrian::ir
