#pragma once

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
  const Expr* high;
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
  std::variant<ContextStep, LetStep, CallStep, DeployStep, AssumeStep, BoundStep, SkipStep,
               AdvanceTimeStep, RegistryStep, ExpectThrow, ExpectEmit, ExpectEffects, ExpectReturn,
               ExpectState, ExpectCondition>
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

/// Its clauses are parsed, but no later phase reads them.
struct Invariant {
  Span span;  ///< The keyword and the title.
};

}  // namespace cambrian::ast
