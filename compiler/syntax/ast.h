#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "syntax/ast_expressions.h"
#include "syntax/ast_tests.h"

namespace cambrian::ast {

// Actions

struct Act;
using Acts = std::vector<Act>;

struct Emit {
  Name event;
  Exprs arguments;
};
struct Return {
  Exprs values;
};
struct IfAct {
  const Expr* condition;
  Acts then;
  Acts otherwise;
};
struct ForAct {
  Pattern pattern;
  const Expr* source;
  Acts body;
};
/// What follows `with`: named options, or one bare expression.
struct Extras {
  std::vector<Field> options;
  const Expr* bare = nullptr;
};
/// A send, a `var` capture or, without a route, a transfer.
struct Send {
  std::optional<Name> capture;
  std::optional<Name> route;
  Exprs arguments;
  const Expr* destination;
  Extras extras;
};
struct Deploy {
  Name entity;
  Exprs arguments;
  Extras extras;
};
struct CallAct {
  Name route;
  Exprs arguments;
};
/// `gosh::f(...)`. Its operands are never evaluated.
struct PlatformAct {
  Name space;
  Name function;
};
struct Rescue {};

struct Act {
  Span span;
  std::variant<Binding, Throw, Emit, Return, IfAct, ForAct, Send, Deploy, CallAct, PlatformAct,
               Rescue>
      node;
};

// Routes and members

enum class RouteKind : std::uint8_t { plain, view, pure, init, accept, internal, bounce };

struct Guard {
  const Expr* condition;
  Throw failure;
};

/// One alternative of a `from` clause.
struct Origin {
  Span span;
  Name name;
  std::optional<Exprs> arguments;
  std::optional<Span> options;
  std::optional<Throw> failure;
};

struct Phase {
  Name name;
  std::vector<Guard> guards;
  Acts acts;
};

struct Route {
  Span span;
  std::vector<Attribute> attributes;
  RouteKind kind = RouteKind::plain;
  Name name;
  std::vector<TypedName> parameters;
  std::vector<Origin> origins;
  std::optional<Type> result;
  std::vector<Guard> guards;
  std::vector<Phase> phases;
  Acts acts;  ///< Those outside any phase.
};

struct Transform {
  Span span;
  Name route;
  std::vector<Pattern> patterns;
  std::vector<Field> results;  ///< By phase. An untagged result has an empty name.
};

struct Member {
  Span span;
  bool is_identity = false;
  TypedName header;
  const Expr* initial = nullptr;
  std::vector<Transform> transforms;
};

// Declarations

/// A `pure fn` or a macro.
struct Function {
  Span span;
  Name name;
  std::vector<TypedName> parameters;
  Type result;
  const Expr* body;
};
struct Constant {
  Span span;
  TypedName header;
  const Expr* value;
};
struct Alias {
  Name name;
  Type type;
};
struct Record {
  Name name;
  std::vector<TypedName> fields;
};
struct Variant {
  Name name;
  std::vector<Type> payload;
};
struct Enum {
  Name name;
  std::vector<Variant> variants;
};
/// An event or an error.
struct Signal {
  Name name;
  std::vector<TypedName> fields;
};

/// What may be declared both at the top level and in an entity.
struct DataDeclarations {
  std::vector<Alias> aliases;
  std::vector<Record> records;
  std::vector<Enum> enums;
  std::vector<Signal> events;
  std::vector<Signal> errors;
};

struct Entity {
  Span span;
  Name name;
  DataDeclarations data;
  std::vector<Constant> constants;
  std::vector<Function> macros;
  std::vector<Member> members;
  std::vector<Route> routes;
};

struct ExternEntity {
  Name name;
  std::optional<Name> solidity_import;
  std::vector<Route> routes;  ///< Signatures only.
};

struct Library {
  Name name;
  std::vector<Function> functions;
  std::vector<Constant> constants;
  std::vector<Alias> aliases;
};

struct Using {
  Span span;
  std::optional<Name> library;
  std::vector<Name> functions;
  Type type;
};

/// The declarations of every file of a program. Names view the text of its sources.
struct Program {
  std::vector<Name> uses;
  std::vector<Name> imports;
  std::vector<Using> usings;
  std::vector<Library> libraries;
  std::vector<Function> functions;
  DataDeclarations data;
  std::vector<Entity> entities;
  std::vector<ExternEntity> externs;
  std::vector<Property> properties;
  std::vector<Setup> setups;
  std::vector<Invariant> invariants;
  std::deque<Expr> expressions;  ///< Owns what the `const Expr*` fields point to.
};

}  // namespace cambrian::ast
