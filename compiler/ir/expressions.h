#pragma once

#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/types.h"
#include "support/source.h"

/// An expression has no side effects: it yields a value or fails. Its operands are evaluated once,
/// left to right, unless its node says otherwise.
namespace cambrian::ir {

enum class ExprId : std::uint32_t {};
enum class LocalId : std::uint32_t {};
enum class ConstantId : std::uint32_t {};
enum class FunctionId : std::uint32_t {};
enum class MemberId : std::uint32_t {};
enum class RouteId : std::uint32_t {};

using Exprs = std::vector<ExprId>;

/// Both operands of arithmetic and comparisons have one type. Only a shift's count may differ.
enum class Op : std::uint8_t {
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
  logical_and,  ///< Evaluates its second operand only if the first is true.
  logical_or,   ///< Evaluates its second operand only if the first is false.
  logical_not,
  convert,     ///< The same number at another word type, or a panic.
  balance,     ///< (address)
  map_get,     ///< (map, key)
  map_has,     ///< (map, key)
  map_size,    ///< (map)
  map_insert,  ///< (map, key, value)
  map_remove,  ///< (map, key)
  map_only,    ///< (map, keys...): whether every other key reads the default, at every level.
};

/// The operator as the language spells it, or a name if it has none.
std::string_view spelling(Op op);
inline bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }
/// The comparison that holds exactly when `op` does not.
Op opposite(Op op);

enum class ContextField : std::uint8_t {
  sender,
  value,
  self,  ///< In a case, the subject.
  timestamp,
  block_number,
  chain_id,
  origin,
  coinbase,
  base_fee,
  gas_price,
  prevrandao,
  skips_from,  ///< Whether the case disables `from` clauses. False in deployed code.
};

std::string_view spelling(ContextField field);

/// A word or, at a map type, the empty map. Zero is thus the default of every type.
struct Literal {
  Word value;
  bool operator==(const Literal&) const = default;
};
struct LocalRef {
  LocalId local;
  bool operator==(const LocalRef&) const = default;
};
struct ConstantRef {
  ConstantId constant;
  bool operator==(const ConstantRef&) const = default;
};
/// A member of the running instance or, in a case, of the subject.
struct MemberRef {
  MemberId member;
  bool operator==(const MemberRef&) const = default;
};
struct ContextRef {
  ContextField field;
  bool operator==(const ContextRef&) const = default;
};
struct Primitive {
  Op op;
  bool operator==(const Primitive&) const = default;
};
/// (condition, then, otherwise). Only the chosen operand is evaluated.
struct Branch {
  bool operator==(const Branch&) const = default;
};
/// (value, body)
struct Let {
  LocalId local;
  bool operator==(const Let&) const = default;
};
/// (arguments...)
struct Apply {
  FunctionId function;
  bool operator==(const Apply&) const = default;
};
/// (arguments...): in a case, the tester's call of a read-only route of the subject.
struct Query {
  RouteId route;
  bool operator==(const Query&) const = default;
};
/// (identity values...)
struct AddressOf {
  EntityId entity;
  bool operator==(const AddressOf&) const = default;
};

using ExprNode = std::variant<Literal, LocalRef, ConstantRef, MemberRef, ContextRef, Primitive,
                              Branch, Let, Apply, Query, AddressOf>;

/// What evaluating an expression may do, the functions that it applies included.
struct Facts {
  enum Flag : std::uint8_t {
    overflows = 1U << 0U,
    divides_by_zero = 1U << 1U,
    reverts = 1U << 2U,
    reads_state = 1U << 3U,
    reads_context = 1U << 4U,
    reads_sender = 1U << 5U,
    reads_value = 1U << 6U,
    predicts_address = 1U << 7U,
  };
  static constexpr unsigned kFails = overflows | divides_by_zero | reverts;
  static constexpr unsigned kReadsWorld = reads_state | reads_context;

  unsigned flags = 0;
  std::uint32_t size = 1;   ///< Nodes, with functions expanded. It saturates.
  std::uint32_t depth = 1;  ///< Nesting, with functions expanded.

  [[nodiscard]] bool has(unsigned any_of) const { return (flags & any_of) != 0; }
  [[nodiscard]] bool may_fail() const { return has(kFails); }
};

struct Expr {
  ExprNode node;
  Exprs operands;
  TypeId type{};
  Span span;
  Facts facts;

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
  [[nodiscard]] bool is(Op op) const {
    return as<Primitive>() != nullptr && as<Primitive>()->op == op;
  }
  [[nodiscard]] bool is_zero() const {
    return as<Literal>() != nullptr && as<Literal>()->value.is_zero();
  }
  [[nodiscard]] bool is_comparison() const {
    return as<Primitive>() != nullptr && ir::is_comparison(as<Primitive>()->op);
  }
};

}  // namespace cambrian::ir
