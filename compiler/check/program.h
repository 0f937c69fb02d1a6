#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/module.h"

/// A checked program. Its declarations and expressions are already those of the core. What is
/// left for lowering is structure: phases and transforms, properties and their instances.
namespace cambrian::checked {

struct Transform {
  ir::MemberId member{};
  ir::ExprId value{};
  ir::LocalId next{};  ///< What other transforms read for `^member`.
};

struct Phase {
  ir::Block guards;  ///< Those of the first phase begin with the route's `from` and `where`.
  std::vector<Transform> transforms;  ///< In order of evaluation.
  ir::Block actions;
};

struct Route {
  ir::RouteId id{};
  std::vector<Phase> phases;
};

enum class ContextKey : std::uint8_t { sender, value, timestamp, block_number, chain_id, balance };

/// An entry of `with` or `ctx`. Without a value, it is `*`.
template <class Key>
struct Setting {
  Key key{};
  std::string name;
  std::optional<ir::ExprId> value;
  Span span;
};

template <class Key>
const Setting<Key>* find_setting(const std::vector<Setting<Key>>& settings, Key key) {
  const auto found = std::ranges::find(settings, key, &Setting<Key>::key);
  return found == settings.end() ? nullptr : &*found;
}

struct Start {
  std::vector<Setting<ir::MemberId>> pins;
  std::vector<Setting<ContextKey>> context;
  std::optional<Span> bare_star;
};

struct SetContext {
  ContextKey key{};
  ir::ExprId value{};
};

struct Call {
  std::optional<ir::RouteId> route;  ///< Empty for a call of the init route.
  ir::Exprs arguments;
  std::optional<ir::LocalId> result;
  bool may_revert = false;
};

/// Its expressions may read the current sender and value, which lowering replaces.
struct Step {
  /// An Emit is an `expect emit`.
  std::variant<ir::Bind, ir::Assume, SetContext, Call, ir::Expect, ir::ExpectRevert, ir::Emit> node;
  Span span;
  bool is_input_only = false;  ///< Of a Bind or an Assume.

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

/// The ends may have any integer or address type, and compare as exact integers.
struct Range {
  ir::LocalId parameter{};
  ir::ExprId low{};
  ir::ExprId high{};
  bool includes_high = false;
  bool is_outside_type = false;  ///< A constant end leaves no value of the parameter's type.
  Span span;
};

struct Instance {
  ir::Test header;  ///< All but its inputs and steps.
  Start start;
  std::vector<ir::Bind> bindings;  ///< Of a `test`.
  std::vector<Range> ranges;       ///< Of a `fuzz`, in written order.
};

/// A property, or a top-level test with its one instance.
struct Property {
  ir::Theorem header;  ///< All but its inputs and steps.
  std::vector<ir::LocalId> parameters;
  Start start;
  std::vector<Step> steps;
  std::vector<Instance> instances;
};

struct Program {
  ir::Module module;  ///< Without route bodies, tests and theorems.
  std::vector<Route> routes;
  std::vector<Property> properties;
};

/// The entries of `instance` over those of `property`, with a bare `*` spelt out.
Start merge(const ir::Module& ir, ir::EntityId subject, const Start& property,
            const Start& instance);

}  // namespace cambrian::checked
