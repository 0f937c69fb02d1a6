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
  Span span;           ///< Of the value, as written.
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

/// Of its guards, transforms and actions, in order.
ir::Exprs roots_of(const Route& route);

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
  ir::EntityId entity{};
  std::optional<ir::RouteId> route;  ///< Empty for a call of the subject's init route.
  ir::ExprId destination{};
  ir::Exprs arguments;
  std::optional<ir::LocalId> result;  ///< For the init call that constructs it: the subject.
  ir::Call::OnRevert on_revert = ir::Call::OnRevert::fail;
  std::optional<ir::LocalId> reverted;
};

/// A `deploy` step, or the construction of an invariant's instance.
struct Deploy {
  ir::EntityId entity{};
  ir::LocalId instance{};
  ir::Exprs arguments;  ///< Those of the init route.
  std::vector<Setting<ir::MemberId>> pins;
};

/// The ends may have any integer or address type, and compare as exact integers.
struct Range {
  ir::LocalId parameter{};
  ir::ExprId low{};
  ir::ExprId high{};
  bool includes_high = false;
  bool is_outside_type = false;  ///< A constant end leaves no value of the parameter's type.
  bool is_list = false;          ///< There are no ends: `low` is a `Vec` to pick from.
  bool is_filter = false;        ///< The parameter has its value already, and must lie in here.
  Span span;
};

/// Its expressions may read the current sender, value and subject, which lowering replaces.
struct Step {
  /// An Emit is an `expect emit`. The operands of the expectations may still fail.
  std::variant<ir::Draw, Range, ir::Bind, ir::Assume, ir::Skip, ir::Assign, SetContext, Deploy,
               ir::Pin, Call, ir::Expect, ir::ExpectRevert, ir::Emit, ir::ExpectEffects>
      node;
  Span span;
  bool is_input_only = false;  ///< Of a Bind or an Assume.

  template <class Node>
  [[nodiscard]] const Node* as() const {
    return std::get_if<Node>(&node);
  }
};
using Steps = std::vector<Step>;

struct Instance {
  ir::Test header;  ///< All but its inputs and steps.
  Start start;
  std::vector<ir::Bind> bindings;  ///< Of a `test`.
  std::vector<Range> ranges;       ///< Of a `fuzz`, in written order.
  Steps steps;                     ///< Of a linked declaration. They come before the property's.
};

/// A property, or a top-level test with its one instance.
struct Property {
  ir::Theorem header;  ///< All but its inputs and steps.
  std::vector<ir::LocalId> parameters;
  /// The instance that takes the header's pins. If no step constructs it, it comes before them all.
  ir::LocalId subject{};
  Start start;
  Steps steps;
  std::vector<Instance> instances;
};

struct Action {
  ir::Action header;  ///< All but its steps.
  Steps steps;
};

struct Invariant {
  ir::Test header;  ///< All but its steps, actions and checks.
  Steps setup;
  std::vector<Action> actions;
  Steps checks;
};

/// Whether one of its steps constructs the subject.
bool constructs_subject(const Property& property);
/// Whether an instance with this start has anything to draw.
bool has_inputs(const ir::Module& ir, const Property& property, const Start& instance);

/// How a `*` entry of `ctx` is drawn.
ir::Local starred_local(ContextKey key);

struct Program {
  ir::Module module;  ///< Without route bodies, tests and theorems.
  std::vector<Route> routes;
  /// In the order of the source.
  std::vector<std::variant<Property, Invariant>> claims;
};

/// The entries of `instance` over those of `property`, with a bare `*` spelt out.
Start merge(const ir::Module& ir, ir::EntityId subject, const Start& property,
            const Start& instance);

}  // namespace cambrian::checked
