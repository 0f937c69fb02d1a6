#pragma once

#include <optional>

#include "testing/random_types.h"

namespace cambrian::testing::generator {

struct Route {
  enum class Role : std::uint8_t { plain, accept, view, pure, internal, init, receive, fallback };

  Role role = Role::plain;
  Text name;
  Typeds parameters;
  TypeRef result = nullptr;
  std::size_t entity = 0;
  bool may_read_sender = false;

  [[nodiscard]] bool is_public() const { return role <= Role::pure; }
  [[nodiscard]] bool is_read_only() const { return role == Role::view || role == Role::pure; }
};

struct Entity {
  Text name;
  Typeds identity;
  /// The only identities that its instances ever have, so that all their addresses are known. Tests
  /// deploy the first, and routes the others.
  std::vector<Texts> identities;
  Typeds members;  ///< Those that transforms write.
  Typeds constants;
  std::optional<Route> init;

  Texts declarations;
  Texts routes;
  Texts defaults;                 ///< By member: ` = e`, or nothing.
  std::vector<Texts> transforms;  ///< By member.

  [[nodiscard]] Text address(std::size_t which = 0) const;
  /// The entries of a `with` that select the first identity.
  [[nodiscard]] Texts identity_pins() const;
};

/// What an expression may read beyond its variables.
struct Sight {
  bool world = false;  ///< `sys::`, balances and the addresses of instances.
  bool sender = false;
  bool value = false;
  std::optional<std::size_t> entity;  ///< Whose members and macros.

  [[nodiscard]] bool covers(const Sight& other) const {
    return (world || !other.world) && (sender || !other.sender) && (value || !other.value) &&
           (!other.entity || entity == other.entity);
  }
};

inline constexpr Sight kTestSight{.world = true};

/// A `pure fn` or a macro.
struct Function {
  Text callee;
  Text method;  ///< Its name after a dot, if a `using` allows that.
  TypeRefs parameters;
  TypeRef result = nullptr;
  Sight needs;
};

struct Signal {
  Text name;
  TypeRefs fields;
};

/// A program as it grows. Each part adds the declarations that it needs.
struct Draft {
  Draft(std::uint64_t seed, unsigned attempt) : dice(seed, attempt), types(dice) {}

  /// Gives the type to what fits a slot of it.
  Text pinned(TypeRef type, const Text& slot);
  /// A constant for a slot. It names instances only if `sight` has the world.
  Text literal(TypeRef type, const Sight& sight = {}, int depth = 3);
  /// A constant that needs no slot.
  Text typed_literal(TypeRef type, const Sight& sight = {});
  /// A constant for a `with`, where a map may be written out.
  Text datum(TypeRef type);
  /// One of the few keys that come up most.
  [[nodiscard]] Text usual_key(TypeRef type, std::size_t which, const Sight& sight) const;
  /// `R { a: x }` or `(x, y)`.
  Text structure(TypeRef type, const std::function<Text(TypeRef)>& part);
  /// Any variant of an enum.
  Text variant(TypeRef type, const std::function<Text(TypeRef)>& part);
  [[nodiscard]] const Entity* entity_of(TypeRef instance) const;

  Dice dice;
  Types types;
  std::vector<Entity> entities;  ///< The first is the subject of the tests.
  std::vector<Route> routes;     ///< Those that are written, each after the ones that it calls.
  std::vector<Function> functions;
  std::vector<Signal> events;
  std::vector<Signal> errors;
  Texts declarations;  ///< At the top level.

 private:
  Text number(IntType type);
  Text text();

  Map<Text, Text> pins_;
};

/// Marks the place that binds a name, while it is not yet known whether anything will read it.
inline Text binder(const Text& name) { return "`" + name; }
/// Drops the marks, and puts `_` for each name that goes unread, which is an error in a `let`.
Text without_unread_locals(const Text& source);

}  // namespace cambrian::testing::generator
