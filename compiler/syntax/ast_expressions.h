#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "support/source.h"
#include "support/word.h"

namespace cambrian::ast {

/// An identifier, or the undecoded text between a pair of quotes.
struct Name {
  std::string_view text;
  Span span;
};

/// A tuple type has an empty name.
struct Type {
  Span span;
  Name name;
  std::vector<Type> arguments;
};

struct TypedName {
  Name name;
  Type type;
  bool indexed = false;
};

struct Attribute {
  Span span;
  Name name;
  std::optional<Name> text;
  std::optional<Word> number;
};

struct Expr;
using Exprs = std::vector<const Expr*>;

struct Pattern {
  enum class Kind : std::uint8_t { wildcard, name, none, some, tuple, literal, variant };

  Kind kind = Kind::wildcard;
  Span span;
  Name name;                      ///< The name bound, or the enum of a variant.
  const Expr* literal = nullptr;  ///< The number, boolean or variant that a `match` arm tests.
  std::vector<Pattern> parts;
};

struct Binding {
  Pattern pattern;
  const Expr* value;
};

struct Field {
  Name name;
  const Expr* value;
};

/// `throw N`, `throw Err(...)` or, in an expectation, `throw _` with neither.
struct Throw {
  Span span;
  std::optional<std::uint32_t> code;
  std::optional<Name> error;
  std::optional<Exprs> arguments;
};

enum class UnaryOp : std::uint8_t { logical_not, negate };

enum class BinaryOp : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  wrapping_add,
  wrapping_subtract,
  wrapping_multiply,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  equal,
  unequal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,
};

struct Number {
  Word value;
};
struct Boolean {
  bool value;
};
struct Text {
  std::string_view undecoded;
  bool is_bytes;
};
/// `some(x)`, or `none` without a payload.
struct Optional {
  const Expr* payload;
};
/// `{}`, or `{ k => v, ... }` in a test.
struct MapLiteral {
  Exprs keys;
  Exprs values;
};
struct Array {
  Exprs items;
};
struct Tuple {
  Exprs items;
};
struct RecordLiteral {
  Name name;
  std::vector<Field> fields;
};
struct Path {
  std::vector<Name> names;
};
struct Call {
  std::vector<Name> path;
  Exprs arguments;
};
struct MacroCall {
  Name macro;
  Exprs arguments;
};
struct MethodCall {
  const Expr* receiver;
  Name method;
  Exprs arguments;
};
/// `^m`.
struct NextValue {
  Name member;
};
struct AddressOf {
  Name entity;
  Exprs arguments;
};
/// `cam_encode<T>(x)`.
struct Encode {};
/// The `return` of `expect return`.
struct Returned {};
struct Unary {
  UnaryOp op;
  const Expr* operand;
};
struct Binary {
  BinaryOp op;
  Span op_span;
  const Expr* left;
  const Expr* right;
};
struct Cast {
  const Expr* operand;
  Name type;
};
/// `.name` or `.0`.
struct Select {
  const Expr* base;
  Name field;
  bool is_selector = false;  ///< In the path of an expectation, where `.len` is also a length.
};
struct Index {
  const Expr* base;
  const Expr* key;
};
struct If {
  const Expr* condition;
  const Expr* then;
  const Expr* otherwise;  ///< Null without `else`.
};
struct Match {
  const Expr* subject;
  std::vector<Binding> arms;
};
struct Block {
  std::vector<Binding> bindings;
  const Expr* result;
};
struct For {
  std::vector<Pattern> patterns;  ///< Exactly one, as on a closure.
  const Expr* source;
  const Expr* body;
};
struct Closure {
  std::vector<Pattern> patterns;
  const Expr* body;
};
struct Range {
  const Expr* low;
  const Expr* high;
};

struct Expr {
  Span span;
  std::variant<Number, Boolean, Text, Optional, MapLiteral, Array, Tuple, RecordLiteral, Path, Call,
               MacroCall, MethodCall, NextValue, AddressOf, Encode, Returned, Unary, Binary, Cast,
               Select, Index, If, Match, Block, For, Closure, Range>
      node;
};

}  // namespace cambrian::ast
