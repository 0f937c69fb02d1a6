#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "syntax/ast_expressions.h"

namespace cambrian::ast {

/// An entry of `with`, `ctx`, `msg` or `sys`. A bare `*` has an empty key.
struct Setting {
  Span span;
  Name space;  ///< The `msg` of `msg::sender`, or empty.
  Name key;
  const Expr* value = nullptr;  ///< Null for `*`.
};
using Settings = std::vector<Setting>;

struct Start {
  Settings pins;
  Settings context;
};

struct Interval {
  Span span;
  const Expr* low;
  const Expr* high;  ///< Null if `low` is a list to pick from.
  bool inclusive;
};

/// `msg { ... }` or `sys { ... }`. A `ctx` step is part of its property's Start.
struct ContextStep {
  Name head;
  Settings settings;
};
struct LetStep {
  Name name;
  std::optional<Type> type;
  const Expr* value;
};
struct CallStep {
  enum class Mode : std::uint8_t { plain, assumed, tried };

  Mode mode = Mode::plain;
  std::optional<Name> peer;
  Name route;
  Exprs arguments;
};
struct DeployStep {
  Name peer;
  Name entity;
  Exprs arguments;
  Settings pins;
};
struct AssumeStep {
  const Expr* condition;
};
struct AssumeInvariantStep {
  Name title;
};
struct UseStep {
  Name title;
};
struct BoundStep {
  Name parameter;
  Interval range;
};
struct SkipStep {
  const Expr* condition;
};
struct AdvanceTimeStep {
  const Expr* seconds;
};
struct RegistryStep {
  Name entity;
};

struct ExpectThrow {
  Throw failure;
};
struct ExpectEmit {
  Name event;
  Exprs arguments;
};
/// `..` has neither a route nor a destination.
struct Effect {
  Span span;
  std::optional<Name> route;
  Exprs arguments;
  const Expr* destination = nullptr;
  std::vector<Field> options;
};
struct ExpectEffects {
  std::vector<Effect> effects;
};
/// A path into the state or the result, and the value that it should have.
struct Equality {
  const Expr* actual;
  const Expr* expected;
};
struct ExpectReturn {
  Equality equality;
};
struct ExpectState {
  std::vector<Equality> entries;
};
struct ExpectCondition {
  const Expr* condition;
};

struct Step {
  Span span;
  std::variant<ContextStep, LetStep, CallStep, DeployStep, AssumeStep, AssumeInvariantStep, UseStep,
               BoundStep, SkipStep, AdvanceTimeStep, RegistryStep, ExpectThrow, ExpectEmit,
               ExpectEffects, ExpectReturn, ExpectState, ExpectCondition>
      node;
};

/// `name: value` or `name in range`.
struct InstanceInput {
  Span span;
  Name name;
  const Expr* value = nullptr;
  std::optional<Interval> range;
};

struct Instance {
  Span span;  ///< The keyword and the title.
  std::vector<Attribute> attributes;
  bool is_fuzz = false;
  std::optional<Name> title;
  std::vector<InstanceInput> inputs;
  Start start;
};

/// A `property` or a top-level `test`.
struct Property {
  Span span;  ///< The keyword and the title.
  std::vector<Attribute> attributes;
  bool is_test = false;
  bool skips_from = false;
  Name title;
  std::vector<TypedName> parameters;
  Name entity;
  Start start;
  std::vector<Step> steps;
  std::vector<Instance> instances;
};

/// Steps that tests share.
struct Setup {
  Name title;
  Name entity;
  std::vector<Step> steps;
};

struct Participant {
  Name name;  ///< Empty after a plain `for E`.
  Name entity;
};

struct InitClause {
  Span span;
  std::optional<Name> instance;
  Settings pins;
};

struct AddressClause {
  Span span;
  Exprs addresses;
};

struct Derived {
  Name name;
  std::vector<TypedName> parameters;
  Type result;
  std::vector<Step> steps;
  const Expr* value;
};

struct Action {
  Span span;  ///< Without the body.
  std::optional<Name> instance;
  Name route;
  std::vector<TypedName> parameters;
  std::vector<Step> steps;
};

struct Invariant {
  Span span;  ///< The keyword and the title.
  std::vector<Attribute> attributes;
  Name title;
  std::vector<Participant> participants;
  std::vector<InitClause> inits;
  Settings context;
  std::vector<AddressClause> deployers;
  std::vector<AddressClause> senders;
  std::vector<AddressClause> excluded_senders;
  std::vector<Name> excluded_routes;
  std::vector<LetStep> tracked;
  std::vector<Derived> derived;
  std::vector<Action> actions;
  Exprs checks;

  [[nodiscard]] bool names_instances() const { return !participants[0].name.text.empty(); }
};

}  // namespace cambrian::ast
