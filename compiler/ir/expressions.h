#pragma once

#include <cstdint>
#include <string>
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
/// Positions and sizes are `U256`. `ir::compute` gives the meaning of each.
enum class Op : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  remainder,
  wrapping_add,
  wrapping_subtract,
  wrapping_multiply,
  bit_and,  ///< The bit operators also take fixed bytes.
  bit_or,
  bit_xor,
  shift_left,
  shift_right,
  equal,  ///< At any type that holds no map.
  unequal,
  less,  ///< At any word type.
  less_equal,
  greater,
  greater_equal,
  logical_and,  ///< Evaluates its second operand only if the first is true.
  logical_or,   ///< Evaluates its second operand only if the first is false.
  logical_not,
  /// The same number at another word type, or a panic. Or the same value, from `String` to `bytes`,
  /// between `bytes` and `Vec<u8>`, or between a box and its structure.
  convert,
  multiply_divide,     ///< (a, b, d): the exact `a * b / d`, rounded toward zero.
  multiply_remainder,  ///< (a, b, d): what that leaves, with the sign of the product.
  power,               ///< (x, n: U256)
  balance,             ///< (address)
  block_hash,          ///< (number)

  size,        ///< (collection or text)
  map_get,     ///< (map, key)
  map_has,     ///< (map, key)
  map_insert,  ///< (map, key, value)
  map_remove,  ///< (map, key)
  /// (map, keys...): whether every other key reads a blank value. A map is blank if all its values
  /// are, and anything else if it is the default.
  map_only,
  vector,       ///< (elements...), at least one.
  index,        ///< (Vec or bytes, position)
  check_index,  ///< (position, size): the position, or the panic of `index`.
  push,         ///< (Vec, element)
  /// `push` for a fold's accumulator that starts empty, grows only so and is never looked at again,
  /// and therefore may grow in place.
  append,
  replace,  ///< (Vec, position, element)
  range,    ///< (low, high): only ever the source of a loop. Its type is a `Vec`.
  unwrap,   ///< (Option)

  concat,   ///< (Strings...)
  decimal,  ///< (integer, width, pads with zeros). The last two are literals.
  pad,      ///< (String, width): spaces go after it. The width is a literal.
  parse,    ///< (String, radix: U256), to the `Option` that is its type.
  split,    ///< (String, separator)

  encode,     ///< (values...): `abi.encode`, as `bytes`. No value holds a map or a box.
  pack,       ///< (values...): `abi.encodePacked`, as `bytes`.
  keccak,     ///< (bytes), to `U256`, as are the next two.
  sha256,     ///< (bytes)
  ripemd160,  ///< (bytes)
  ecrecover,  ///< (bytes32, u8, bytes32, bytes32)
};
inline constexpr Op kLastOp = Op::ecrecover;

/// The operator as the language spells it, or a name if it has none.
std::string_view spelling(Op op);
inline bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }
/// The comparison that holds exactly when `op` does not.
Op opposite(Op op);

/// A case reads none of the first three: lowering has put their values in.
enum class ContextField : std::uint8_t {
  sender,
  value,
  self,
  timestamp,
  block_number,
  chain_id,
  origin,
  coinbase,
  base_fee,
  blob_base_fee,
  gas_price,
  gas_left,
  prevrandao,
  /// Whether this call, or one around it, is static. It is read only by `Require`s whose failure is
  /// `static_change`, which the EVM makes by itself.
  is_static,
  skips_from,  ///< Whether the case disables `from` clauses. False in deployed code.
};

std::string_view spelling(ContextField field);

/// A word or, at any other type, the default. Zero is thus the default of every type.
struct Literal {
  Word value;
  bool operator==(const Literal&) const = default;
};
/// A `String` or `bytes` that is not empty.
struct Text {
  std::string bytes;
  bool operator==(const Text&) const = default;
};
struct LocalRef {
  LocalId local;
  bool operator==(const LocalRef&) const = default;
};
struct ConstantRef {
  ConstantId constant;
  bool operator==(const ConstantRef&) const = default;
};
/// A member of the running instance. In a case it has an operand: a local that is an instance.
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
/// (target, arguments...): in a case, the tester's static call of a read-only route. Unless the
/// target is a local that is an instance, it is dispatched like a `Send`.
struct Query {
  RouteId route;
  bool operator==(const Query&) const = default;
};
/// (identity values...)
struct AddressOf {
  EntityId entity;
  bool operator==(const AddressOf&) const = default;
};
/// (the variant's payload...): a structure.
struct Construct {
  std::size_t variant = 0;
  bool operator==(const Construct&) const = default;
};
/// (structure): one of `Type::fields`. A field of another variant than the value's is the default.
struct Project {
  std::size_t field = 0;
  bool operator==(const Project&) const = default;
};
/// (record, value): a copy with one field replaced.
struct Update {
  std::size_t field = 0;
  bool operator==(const Update&) const = default;
};
/// (sum or option)
struct HasVariant {
  std::size_t variant = 0;
  bool operator==(const HasVariant&) const = default;
};

/// What one round of a loop over a `Vec`, a map or an `Op::range` binds. Any may go unread.
struct Round {
  LocalId position{};          ///< A `U256` that counts from zero.
  std::optional<LocalId> key;  ///< For a map.
  LocalId item{};
  bool operator==(const Round&) const = default;
};
/// A loop over a range that comes to more rounds than this exhausts the case.
inline constexpr std::uint64_t kMostRounds = 1'000'000;

/// (source, initial, goes_on, next). The accumulator starts as `initial`. While the source has
/// items and `goes_on` holds, it becomes `next`. Of the round, `goes_on` reads only the position,
/// and it cannot fail.
struct Fold {
  LocalId accumulator{};
  Round round;
  bool operator==(const Fold&) const = default;
};

using ExprNode =
    std::variant<Literal, Text, LocalRef, ConstantRef, MemberRef, ContextRef, Primitive, Branch,
                 Let, Apply, Query, AddressOf, Construct, Project, Update, HasVariant, Fold>;

/// What evaluating an expression may do, the functions that it applies included.
struct Facts {
  enum Flag : std::uint16_t {
    overflows = 1U << 0U,
    divides_by_zero = 1U << 1U,
    leaves_bounds = 1U << 2U,
    unwraps_none = 1U << 3U,
    exhausts = 1U << 4U,
    reverts = 1U << 5U,
    reads_state = 1U << 6U,
    reads_context = 1U << 7U,
    reads_sender = 1U << 8U,
    reads_value = 1U << 9U,
    reads_balance = 1U << 10U,
    predicts_address = 1U << 11U,
  };
  static constexpr unsigned kFails =
      overflows | divides_by_zero | leaves_bounds | unwraps_none | exhausts | reverts;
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
  /// Whether it is the literal that is the default of its type.
  [[nodiscard]] bool is_zero() const {
    return as<Literal>() != nullptr && as<Literal>()->value.is_zero();
  }
  [[nodiscard]] bool is_comparison() const {
    return as<Primitive>() != nullptr && ir::is_comparison(as<Primitive>()->op);
  }
};

}  // namespace cambrian::ir
