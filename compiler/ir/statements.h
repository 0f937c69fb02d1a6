#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/expressions.h"

/// What a route does, in order. A failure undoes the whole transaction.
namespace cambrian::ir {

/// An event or an error.
enum class SignalId : std::uint32_t {};

/// Revert data. In an expectation, operands may be left out to match any.
struct Failure {
  enum class Kind : std::uint8_t {
    empty,
    static_change,  ///< Empty too: a static call tried to change something.
    error,
    panic,
    // These are `Error(string)`.
    code,
    wrong_sender,
    transfer_failed,
    not_factory,
    any,  ///< Only in an expectation.
  };

  Kind kind = Kind::code;
  std::uint32_t code = 0;  ///< The `N` of `throw N`.
  SignalId error{};
  Exprs arguments;  ///< An error's fields, or a panic's code.
};

/// The string of a failure that is an `Error(string)`.
std::string failure_message(Failure::Kind kind, std::uint32_t code = 0);

/// One step from a value to a part of it.
struct Selector {
  enum class Kind : std::uint8_t { key, index, field };

  Kind kind = Kind::key;
  ExprId operand{};  ///< The key or the position.
  std::size_t field = 0;
};

/// A member, or a part of one. In a statement, no operand of the path fails or reads state, every
/// position is within bounds, and every field is one of a record or a tuple. Changing what is at a
/// place makes each key on the way to it present.
struct Place {
  MemberId member{};
  std::vector<Selector> path;
  std::optional<ExprId> instance;  ///< Only in a case.
};

struct Stmt;
using Block = std::vector<Stmt>;

/// The local keeps the value, whatever is stored later.
struct Bind {
  LocalId local;
  ExprId value;
};
/// Fails unless the condition holds. Only then are the failure's arguments evaluated.
struct Require {
  ExprId condition;
  Failure failure;
};
struct Fail {
  Failure failure;
};
/// Evaluates the value and then stores it. Without one, it only makes the keys present.
struct Write {
  Place place;
  std::optional<ExprId> value;
};
/// Removes a key, which cannot fail, from the map at the place.
struct Erase {
  Place place;
  ExprId key;
};
/// Evaluates the value, and then adds it to the `Vec` at the place.
struct Push {
  Place place;
  ExprId value;
};
struct If {
  ExprId condition;
  Block then;
  Block otherwise;
};
/// The body does not return, and changes nothing that the source reads.
struct Loop {
  ExprId source;
  Round round;
  Block body;
};
struct Emit {
  SignalId event;
  Exprs arguments;
};
struct Return {
  std::optional<ExprId> value;
};
/// Runs the body of another route of this instance, in the same call, and drops its result.
struct Invoke {
  RouteId route;
  Exprs arguments;
};

/// The transaction's own call is at depth 1, and a send, a transfer or a deployment is one deeper
/// than the code that makes it. One that would go deeper than this exhausts the case.
inline constexpr unsigned kDeepestCall = 64;

/// Calls whatever lives at the destination with the route's selector: see `Route::answers`. It is
/// static if the route is read-only. After the operands, these fail it, in this order: there is no
/// code there; it is too deep; the balance is short; nothing answers; the answering route is not
/// payable, cannot decode its arguments or fails; the reply does not decode as the route's result.
struct Send {
  RouteId route;
  ExprId destination;
  ExprId value;
  Exprs arguments;
  std::optional<LocalId> result;
};
/// A raw call. Any failure becomes `transfer_failed`. An address without code accepts it, the
/// tester only without data, and the factory never.
struct Transfer {
  ExprId destination;
  ExprId value;
  ExprId data;
};
/// Fails, with empty data, if the balance is short or the address is occupied. The init route sees
/// the factory as its sender and, unless it has parameters, runs before the instance has code.
struct Deploy {
  EntityId entity;
  ExprId value;
  Exprs arguments;  ///< The identity, then those of the init route.
};

struct Stmt {
  std::variant<Bind, Require, Fail, Write, Erase, Push, If, Loop, Emit, Return, Invoke, Send,
               Transfer, Deploy>
      node;
  Span span;

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
  /// Whether it is a send, a transfer or a deployment.
  [[nodiscard]] bool calls_out() const {
    return as<Send>() != nullptr || as<Transfer>() != nullptr || as<Deploy>() != nullptr;
  }
  /// Whether it runs other code, which may change any member.
  [[nodiscard]] bool hands_over() const { return calls_out() || as<Invoke>() != nullptr; }
};

/// Whether every path through it ends in a return or a failure.
bool always_exits(const Stmt& stmt);
bool always_exits(const Block& block);

}  // namespace cambrian::ir
