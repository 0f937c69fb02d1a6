#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "ir/expressions.h"

/// What a route does, in order. A failure undoes the whole transaction.
namespace cambrian::ir {

/// An event or an error.
enum class SignalId : std::uint32_t {};

/// Revert data. In an expectation, operands may be left out to match any.
struct Failure {
  enum class Kind : std::uint8_t { code, error, panic, wrong_sender, any };

  Kind kind = Kind::code;
  std::uint32_t code = 0;  ///< The `N` of `throw N`.
  SignalId error{};
  Exprs arguments;  ///< An error's fields, or a panic's code.
};

/// A member, or an entry that keys select in a member's nested maps.
struct Place {
  MemberId member{};
  Exprs keys;
};

struct Stmt;
using Block = std::vector<Stmt>;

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
/// Makes each key of the place present, and stores the value there if there is one. No key fails.
struct Write {
  Place place;
  std::optional<ExprId> value;
};
/// Removes a key from the map at the place, whose own keys become present. No key fails.
struct Erase {
  Place place;
  ExprId key;
};
struct If {
  ExprId condition;
  Block then;
  Block otherwise;
};
struct Emit {
  SignalId event;
  Exprs arguments;
};
struct Return {
  std::optional<ExprId> value;
};

struct Stmt {
  std::variant<Bind, Require, Fail, Write, Erase, If, Emit, Return> node;
  Span span;

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

/// Whether every path through it ends in a return or a failure.
bool always_exits(const Stmt& stmt);
bool always_exits(const Block& block);

}  // namespace cambrian::ir
