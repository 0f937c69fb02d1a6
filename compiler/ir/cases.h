#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/statements.h"

/// A case is a straight line of steps in a fresh world. It passes, fails or is rejected. Whenever
/// an expression of a step fails, so does the case.
namespace cambrian::ir {

/// Both ends are included. They have the input's type and cannot fail, and `low <= high`.
struct Range {
  ExprId low;
  ExprId high;
};

/// Gives an input its value.
struct Draw {
  LocalId local;
  std::optional<Range> range;
  Exprs likely_keys;  ///< For a map: words that are worth trying as its keys. They cannot fail.
};

/// Rejects the case unless the condition holds.
struct Assume {
  ExprId condition;
};

/// Sets the time, the block number or the chain id, from a `u64`.
struct SetBlock {
  ContextField field;
  ExprId value;
};

/// Sets the subject's balance.
struct SetBalance {
  ExprId value;
};

/// Writes a member of the subject without running a route.
struct Pin {
  MemberId member;
  ExprId value;
};

/// One transaction. The sender's balance is first raised to the value, if it is lower.
struct Call {
  std::optional<RouteId> route;  ///< Without one, the factory deploys the subject.
  ExprId sender;                 ///< It cannot fail, and nor can the value.
  ExprId value;
  Exprs arguments;  ///< For a deployment: the identity, then those of the init route.
  std::optional<LocalId> result;
  bool may_revert = false;  ///< If so, an ExpectRevert follows. If not, a revert fails the case.
  bool keeps_logs = false;  ///< Whether an ExpectLogs follows.
};

struct Expect {
  ExprId condition;
};

/// The latest call reverted with this data.
struct ExpectRevert {
  Failure failure;
};

/// These are among the logs of the latest call, in order. Their arguments cannot fail.
struct ExpectLogs {
  std::vector<Emit> logs;
};

struct Step {
  std::variant<Draw, Bind, Assume, SetBlock, SetBalance, Pin, Call, Expect, ExpectRevert,
               ExpectLogs>
      node;
  Span span;

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

struct Input {
  enum class Role : std::uint8_t { parameter, member, context };

  Role role = Role::parameter;
  std::string name;  ///< As written: `n`, `m_coins` or `msg::sender`.
  LocalId local{};
};

struct Case {
  std::string title;
  std::string tag;
  Span span;
  EntityId subject{};
  bool skips_from = false;
  std::vector<Input> inputs;  ///< In order of declaration, which is the order for shrinking.
  std::vector<Step> steps;
};

/// A top-level test or an instance of a property.
struct Test : Case {
  bool is_fuzz = false;
  std::optional<std::uint32_t> runs;
  std::optional<std::uint64_t> seed;
  /// The instance's own `with` and `ctx` entries that have values, to repeat in a counterexample.
  std::vector<Span> own_pins;
  std::vector<Span> own_context;
};

/// The claim that a case passes or is rejected for all inputs. It has no ranges.
struct Theorem : Case {
  bool is_property = false;
};

}  // namespace cambrian::ir
