#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/module.h"

namespace cambrian::ir {

/// A value of any type, for use outside hot loops. `Value{}` is the default of every type.
struct Value {
  Word word;
  std::vector<Word> keys;  ///< Of a map, in order.
  std::vector<Value> values;

  bool operator==(const Value&) const = default;

  [[nodiscard]] std::optional<std::size_t> find(const Word& key) const;
  void insert(const Word& key, Value value);
  /// The last entry takes the place of the one removed.
  void remove(const Word& key);
  /// Whether every read of it gives zero.
  [[nodiscard]] bool is_blank() const;
};

/// The value in the language's syntax, ready to paste.
std::string format_value(const Module& ir, TypeId type, const Value& value);

ExprId expression_of(Module& ir, TypeId type, const Value& value, Span span);

/// Reads what `format_value` writes. Empty if the text is not a value of the type.
std::optional<Value> parse_value(const Module& ir, TypeId type, std::string_view text);

}  // namespace cambrian::ir
