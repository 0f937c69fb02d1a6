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

/// Gives an input its value. A theorem takes the range or the list as an assumption.
struct Draw {
  LocalId local;
  std::optional<Range> range;
  std::optional<ExprId> among;  ///< A `Vec` to pick from. It is not empty, and cannot fail.
  /// Words and texts that are worth trying as keys of the maps in it. They cannot fail.
  Exprs likely_keys;
  bool is_duration = false;  ///< Most draws should be small.
};

/// Rejects the case, or the move of an invariant, unless the condition holds. Nothing has changed
/// the world in a move before it is rejected or skipped.
struct Assume {
  ExprId condition;
};

/// Ends the move of an invariant as skipped, if the condition holds.
struct Skip {
  ExprId condition;
};

/// Changes one of `Case::counters`.
struct Assign {
  LocalId local;
  ExprId value;
};

/// Sets the time, the block number or the chain id, from a `u64`.
struct SetBlock {
  ContextField field;
  ExprId value;
};

struct SetBalance {
  ExprId destination;
  ExprId value;
};

/// Writes a member without running a route. The value reads no state.
struct Pin {
  ExprId destination;  ///< A local that is an instance.
  MemberId member;
  ExprId value;
};

/// One transaction. After the arguments are evaluated, the sender's balance is raised to the value
/// if it is lower, and a revert does not undo that.
struct Call {
  enum class OnRevert : std::uint8_t {
    fail,
    go_on,     ///< The call is undone, and its result is the default.
    reject,    ///< The case is rejected.
    end_move,  ///< The call is undone, and so the move of an invariant ends as reverted.
  };

  EntityId entity{};
  /// Without one, the tester has the factory deploy the entity, and the result is the instance.
  std::optional<RouteId> route;
  /// Unless it is a local that is an instance, the call is dispatched like a `Send`, but is never
  /// static. It cannot fail, and nor can the sender and the value. A deployment has the factory.
  ExprId destination;
  ExprId sender;
  ExprId value;
  Exprs arguments;  ///< For a deployment: the identity, then those of the init route.
  std::optional<LocalId> result;
  OnRevert on_revert = OnRevert::fail;
  std::optional<LocalId> reverted;  ///< With `go_on`: a `bool` that tells.
  bool keeps_logs = false;          ///< Whether an ExpectLogs follows.
  bool keeps_effects = false;       ///< Whether an ExpectEffects does.
};

struct Expect {
  ExprId condition;
};

/// The latest call of a route or of the init route, which goes on, reverted with this data.
struct ExpectRevert {
  Failure failure;
};

/// These are among the logs of the latest call that keeps them, in order. A call that reverted has
/// none. The arguments cannot fail.
struct ExpectLogs {
  std::vector<Emit> logs;
};

/// Without a destination, it matches any run of effects. With one, it matches a send or a transfer
/// there, which has that call data and that value if they are given. No operand can fail.
struct EffectPattern {
  std::optional<ExprId> destination;
  std::optional<ExprId> data;
  std::optional<ExprId> value;
};

/// The patterns match all the sends, transfers and deployments that the latest call which keeps
/// them made at depth 2. A call that reverted has none.
struct ExpectEffects {
  std::vector<EffectPattern> patterns;
};

struct Step {
  std::variant<Draw, Bind, Assume, Skip, Assign, SetBlock, SetBalance, Pin, Call, Expect,
               ExpectRevert, ExpectLogs, ExpectEffects>
      node;
  Span span;

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
};
using Steps = std::vector<Step>;

struct Input {
  enum class Role : std::uint8_t { parameter, member, context };

  Role role = Role::parameter;
  std::string name;  ///< As written: `n`, `m_coins`, `a.m_coins` or `msg::sender`.
  LocalId local{};
};

/// One kind of *move* in the traces of an invariant. A move that reaches its end is *completed*.
struct Action {
  std::string name;  ///< `board`, `a.ship` or `advanceTime`.
  Span span;
  /// The parameters, and then `msg::sender` and `msg::value` if they are drawn.
  std::vector<Input> inputs;
  Steps steps;  ///< They hold at most one call.
};

struct Case {
  std::string title;
  std::string tag;
  Span span;
  EntityId subject{};  ///< With several instances, the entity of the first.
  bool skips_from = false;
  std::vector<Input> inputs;  ///< In order of declaration, which is the order for shrinking.
  Steps steps;

  // Only an invariant has these. Its steps are the set-up, whose locals stay in scope.
  std::vector<Action> actions;
  /// One `Expect` for each `check`. They run after the set-up and each move that is not rejected.
  Steps checks;
  std::vector<LocalId> counters;  ///< Words that start at zero, for `trace::`.
  bool has_several_instances = false;

  [[nodiscard]] bool is_invariant() const { return !actions.empty(); }
};

/// A move whose inputs are given, as expressions that read nothing and cannot fail.
struct ScriptedMove {
  std::size_t action = 0;
  Exprs inputs;
};

/// A top-level test, an instance of a property, or an invariant.
struct Test : Case {
  /// Whether there is anything to draw. An invariant that is not fuzzed runs its script.
  bool is_fuzz = false;
  std::vector<ScriptedMove> script;
  std::optional<std::uint32_t> runs;
  std::optional<std::uint32_t> depth;
  std::optional<std::uint64_t> seed;
  /// The instance's own `with` and `ctx` entries that have values, to repeat in a counterexample.
  std::vector<Span> own_pins;
  std::vector<Span> own_context;
};

/// The claim that a case passes or is rejected for all inputs and, for an invariant, all lists of
/// moves. Only the draws of its actions have ranges or lists.
struct Theorem : Case {
  bool is_property = false;
  /// The titles of the invariants that its `assume invariant` steps name.
  std::vector<std::string> assumed_invariants;
};

}  // namespace cambrian::ir
