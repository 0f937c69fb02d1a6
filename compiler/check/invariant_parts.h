#pragma once

#include "check/property_parts.h"

/// The parts of an invariant that are checked in files of their own.
namespace cambrian::check {

struct Participant {
  ast::Name name;  ///< Empty after a plain `for E`.
  ir::EntityId entity;
  ir::LocalId instance;
  checked::Start start;
};

/// The `derived` functions of an invariant. While it lives, the checker writes out calls of them.
class DerivedFunctions {
 public:
  DerivedFunctions(TestContext& p, const std::vector<ast::Derived>& written);
  DerivedFunctions(const DerivedFunctions&) = delete;
  DerivedFunctions& operator=(const DerivedFunctions&) = delete;
  DerivedFunctions(DerivedFunctions&&) = delete;
  DerivedFunctions& operator=(DerivedFunctions&&) = delete;
  ~DerivedFunctions() { p_.checker.test.call = nullptr; }

 private:
  ir::Function check(const ast::Derived& syntax);
  std::optional<ExprId> apply(ast::Name name, const ast::Exprs& given, Span span);

  TestContext& p_;
  Table<ir::Function> functions_;
};

/// An invariant while it is being checked.
struct InvariantContext {
  const ast::Invariant& syntax;
  TestContext p;
  checked::Invariant checked;
  std::vector<Participant> participants;
  checked::Start start;  ///< Only its `ctx`.
  ir::Exprs senders;     ///< Less those excluded. Empty if any other address may send.
  ir::Exprs excluded;
  std::optional<ExprId> deployer;
  bool fails_on_revert = false;
  /// Answers `trace::`, where that may stand.
  std::function<ExprId(ast::Name, const ast::Exprs*, Span)> trace;

  /// Reports I9, and returns null, unless the name, or its absence, picks an instance.
  Participant* find_participant(const std::optional<ast::Name>& name, Span span);
  /// Checks a condition that may use `trace::`.
  ExprId traced_condition(const ast::Expr* condition, Code code);
};

// invariant_setup.cpp

/// Fills in the senders, the inputs and the steps of the set-up, but for `track`.
void check_setup(InvariantContext& v);

// moves.cpp

/// Empty after an error.
std::optional<checked::Action> check_action(InvariantContext& v, const ast::Action& syntax);
checked::Action time_action(InvariantContext& v, Span span);

}  // namespace cambrian::check
