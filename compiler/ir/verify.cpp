#include "ir/verify.h"

#include <fmt/format.h>

#include <stdexcept>

#include "ir/walk.h"

namespace cambrian::ir {
namespace {

bool reaches_map(const Module& ir, TypeId id, Set<TypeId>& seen) {
  if (!ir[id].holds_box || ir[id].holds_map) return ir[id].holds_map;
  const Type& type = ir[ir.unboxed(id)];
  return seen.insert(id).second && std::ranges::any_of(type.parts(), [&](TypeId part) {
           return reaches_map(ir, part, seen);
         });
}

/// Verifies one function, route or case.
class Verifier {
 public:
  Verifier(const Module& ir, std::string_view name, const std::vector<LocalId>& parameters)
      : ir_(ir), name_(name) {
    for (const LocalId local : parameters) declare(local);
  }

  void typed(ExprId id, TypeId type) {
    const Expr& e = ir_[id];
    demand(e.type == type, "an expression has the wrong type");
    demand(ir_[type].kind <= TypeKind::boxed && !ir_[type].is_partial, "an expression has no type");
    std::visit([&](const auto& node) { expr(node, e); }, e.node);
  }

  void route(const Route& route) {
    route_ = &route;
    block(route.body);
    demand(!route.result || always_exits(route.body), "a path returns nothing");
  }

  void steps(const Case& test) {
    in_case_ = true;
    for (const LocalId counter : test.counters) declare(counter);
    line(test.steps, test.inputs);
    const Map<LocalId, bool> after_setup = visible_;
    for (const Action& action : test.actions) {
      line(action.steps, action.inputs);
      visible_ = after_setup;
    }
    line(test.checks, {});
  }

 private:
  void line(const Steps& steps, const std::vector<Input>& inputs) {
    for (const Step& step : steps) std::visit([&](const auto& node) { check(node); }, step.node);
    for (const Input& input : inputs) demand(is_visible(input.local), "an input is not drawn");
    demand(!revert_pending_, "a revert goes unchecked");
  }

  void demand(bool holds, std::string_view problem) const {
    if (!holds) throw std::logic_error(fmt::format("invalid core in `{}`: {}", name_, problem));
  }

  void declare(LocalId local) {
    demand(visible_.emplace(local, true).second, "a local is bound twice");
  }
  [[nodiscard]] bool is_visible(LocalId local) const {
    const auto found = visible_.find(local);
    return found != visible_.end() && found->second;
  }

  void any(ExprId id) { typed(id, ir_.type_of(id)); }
  void total(ExprId id, TypeId type) {
    typed(id, type);
    demand(!ir_[id].facts.may_fail(), "an operand that must not fail can");
  }

  template <class Parameters, class TypeOf>
  void arguments(const Exprs& given, const Parameters& parameters, const TypeOf& type_of) {
    demand(given.size() == parameters.size(), "the number of arguments is wrong");
    for (std::size_t i = 0; i < given.size(); ++i) typed(given[i], type_of(parameters[i]));
  }
  template <class Id>
  void arguments(const Exprs& given, const std::vector<Id>& parameters) {
    if constexpr (std::is_enum_v<Id>) {
      arguments(given, parameters, [&](Id id) { return ir_[id].type; });
    } else {
      arguments(given, parameters, [](const Id& field) { return field.type; });
    }
  }

  void operands(const Expr& e, const std::vector<TypeId>& types) {
    arguments(e.operands, types, [](TypeId type) { return type; });
  }

  void instance(ExprId id) {
    any(id);
    demand(in_case_ && ir_.is_instance(id), "something is taken for an instance");
  }

  void show(const std::vector<LocalId>& locals, bool is_visible) {
    for (const LocalId local : locals) visible_[local] = is_visible;
  }

  void source(ExprId id, const Round& round) {
    const Expr& e = ir_[id];
    const Type& type = ir_[e.type];
    e.is(Op::range) ? operands(e, {type.value, type.value}) : any(id);
    demand(type.is_collection() && ir_[round.item].type == type.value &&
               round.key.has_value() == ir_.is_map(e.type),
           "a loop does not fit its source");
  }

  void expr(const Literal& n, const Expr& e) const {
    demand(ir_[e.type].is_word() ? ir_[e.type].number.holds(n.value) : n.value.is_zero(),
           "a literal is out of range");
  }
  void expr(const Text& n, const Expr& e) const {
    demand(ir_[e.type].is_text() && !n.bytes.empty(), "a text is ill-formed");
  }
  void expr(const Construct& n, const Expr& e) {
    operands(e, types_of(ir_[e.type].payload(n.variant)));
  }
  void expr(const Project& n, const Expr& e) {
    any(e.operands[0]);
    demand(ir_[ir_.type_of(e.operands[0])].fields.at(n.field).type == e.type,
           "a field has the wrong type");
  }
  void expr(const Update& n, const Expr& e) {
    operands(e, {e.type, ir_[e.type].fields.at(n.field).type});
  }
  void expr(const HasVariant& /*n*/, const Expr& e) {
    any(e.operands[0]);
    demand(ir_[ir_.type_of(e.operands[0])].has_tag(), "a value without variants is asked for one");
  }
  void expr(const Fold& n, const Expr& e) {
    source(e.operands[0], n.round);
    typed(e.operands[1], ir_[n.accumulator].type);
    show({n.accumulator, n.round.position}, true);
    total(e.operands[2], kBool);
    show(locals_bound(e), true);
    typed(e.operands[3], e.type);
    show(locals_bound(e), false);
  }
  void expr(const LocalRef& n, const Expr& e) const {
    demand(is_visible(n.local) && ir_[n.local].type == e.type, "a local is out of scope");
  }
  void expr(const ConstantRef& n, const Expr& e) const {
    demand(ir_[n.constant].type == e.type, "a constant has the wrong type");
  }
  void expr(const MemberRef& n, const Expr& e) {
    if (in_case_) instance(e.operands.at(0));
    demand(ir_[n.member].type == e.type, "a member has the wrong type");
  }
  void expr(const ContextRef& n, const Expr& /*e*/) const {
    demand(!in_case_ || n.field > ContextField::self, "a case reads the context of a call");
  }
  void expr(const Apply& n, const Expr& e) { arguments(e.operands, ir_[n.function].parameters); }
  void expr(const AddressOf& n, const Expr& e) { arguments(e.operands, ir_[n.entity].identity); }
  void expr(const Query& n, const Expr& e) {
    demand(in_case_ && ir_[n.route].is_read_only(), "a query is misplaced");
    any(e.operands[0]);
    arguments({e.operands.begin() + 1, e.operands.end()}, ir_[n.route].parameters);
  }
  void expr(const Branch& /*n*/, const Expr& e) { operands(e, {kBool, e.type, e.type}); }
  void expr(const Let& n, const Expr& e) {
    typed(e.operands[0], ir_[n.local].type);
    // An expression may be evaluated twice in one body, so its locals may be bound twice.
    visible_[n.local] = true;
    typed(e.operands[1], e.type);
    visible_[n.local] = false;
  }
  /// The types that the operands of a primitive must have, given the first.
  [[nodiscard]] std::vector<TypeId> expected_operands(Op op, const Expr& e) const {
    const TypeId first = ir_.type_of(e.operands[0]);
    std::vector<TypeId> types(e.operands.size(), first);
    switch (op) {
      case Op::shift_left:
      case Op::shift_right:
      case Op::encode:
      case Op::pack: return ir_.types_of(e.operands);
      case Op::power:
      case Op::index:
      case Op::pad:
      case Op::parse: return {first, kU256};
      case Op::map_insert: return {first, ir_[first].key, ir_[first].value};
      case Op::map_get:
      case Op::map_has:
      case Op::map_remove:
      case Op::map_only: std::fill(types.begin() + 1, types.end(), ir_[first].key); return types;
      case Op::push:
      case Op::append: return {first, ir_[first].value};
      case Op::replace: return {first, kU256, ir_[first].value};
      case Op::decimal: return {first, kU256, kBool};
      case Op::keccak:
      case Op::sha256:
      case Op::ripemd160: return {kBytes};
      case Op::ecrecover: return {kBytes32, kU8, kBytes32, kBytes32};
      default: return types;
    }
  }
  void expr(const Primitive& n, const Expr& e) {
    demand(n.op != Op::range, "a range is no loop's source");
    operands(e, expected_operands(n.op, e));
  }

  TypeId place(const Place& at) {
    TypeId type = ir_[at.member].type;
    demand(!route_->is_read_only() && !ir_[at.member].is_identity, "a write is misplaced");
    for (const Selector& selector : at.path) {
      demand(!ir_[type].has_tag(), "a payload is written in place");
      if (selector.kind != Selector::Kind::field) {
        total(selector.operand, ir_.is_map(type) ? ir_[type].key : kU256);
        demand(!ir_[selector.operand].facts.has(Facts::reads_state), "a key reads state");
      }
      type = ir_.type_below(type, selector);
    }
    return type;
  }

  void failure(const Failure& n) {
    if (n.kind == Failure::Kind::error && !(in_case_ && n.arguments.empty())) {
      arguments(n.arguments, ir_[n.error].fields);
    } else {
      for (const ExprId id : n.arguments) typed(id, kU256);
    }
  }

  void block(const Block& body) {
    for (const Stmt& stmt : body) std::visit([&](const auto& node) { check(node); }, stmt.node);
    for (const Stmt& stmt : body) {
      if (const auto* const bind = stmt.as<Bind>()) visible_[bind->local] = false;
      if (const auto* const send = stmt.as<Send>(); send != nullptr && send->result)
        visible_[*send->result] = false;
    }
  }

  void check(const Bind& n) {
    typed(n.value, ir_[n.local].type);
    declare(n.local);
  }
  void check(const Require& n) {
    typed(n.condition, kBool);
    failure(n.failure);
  }
  void check(const Fail& n) { failure(n.failure); }
  void check(const Write& n) {
    const TypeId type = place(n.place);
    if (n.value) typed(*n.value, type);
  }
  void check(const Erase& n) { total(n.key, ir_[place(n.place)].key); }
  void check(const Push& n) { typed(n.value, ir_[place(n.place)].value); }
  void check(const Loop& n) {
    source(n.source, n.round);
    show(locals_bound(n.round), true);
    block(n.body);
    show(locals_bound(n.round), false);
  }
  void check(const Invoke& n) { arguments(n.arguments, ir_[n.route].parameters); }
  void check(const Send& n) {
    any(n.destination);
    typed(n.value, kU256);
    arguments(n.arguments, ir_[n.route].parameters);
    if (n.result) declare(*n.result);
  }
  void check(const Transfer& n) {
    typed(n.destination, kAddress);
    typed(n.value, kU256);
    typed(n.data, kBytes);
  }
  void check(const Deploy& n) {
    typed(n.value, kU256);
    arguments(n.arguments, ir_.deployment_parameters(n.entity));
  }
  void check(const If& n) {
    typed(n.condition, kBool);
    block(n.then);
    block(n.otherwise);
  }
  void check(const Emit& n) { arguments(n.arguments, ir_[n.event].fields); }
  void check(const Return& n) {
    demand(n.value.has_value() == route_->result.has_value(), "a return does not fit");
    if (n.value && route_->result) typed(*n.value, *route_->result);
  }

  void check(const Draw& n) {
    if (n.range) {
      total(n.range->low, ir_[n.local].type);
      total(n.range->high, ir_[n.local].type);
    }
    if (n.among) total(*n.among, ir_.type_of(*n.among));
    for (const ExprId key : n.likely_keys) total(key, ir_.type_of(key));
    declare(n.local);
  }
  void check(const Assume& n) { typed(n.condition, kBool); }
  void check(const SetBlock& n) { typed(n.value, kU64); }
  void check(const Skip& n) { typed(n.condition, kBool); }
  void check(const Assign& n) { total(n.value, ir_[n.local].type); }
  void check(const SetBalance& n) {
    total(n.destination, kAddress);
    typed(n.value, kU256);
  }
  void check(const Pin& n) {
    instance(n.destination);
    typed(n.value, ir_[n.member].type);
    demand(!ir_[n.value].facts.has(Facts::reads_state), "a pin reads state");
  }
  void check(const Expect& n) { typed(n.condition, kBool); }
  void check(const Call& n) {
    total(n.destination, ir_.type_of(n.destination));
    total(n.sender, kAddress);
    total(n.value, kU256);
    n.route ? arguments(n.arguments, ir_[*n.route].parameters)
            : arguments(n.arguments, ir_.deployment_parameters(n.entity));
    if (n.result) declare(*n.result);
    if (n.reverted) declare(*n.reverted);
    logs_kept_ = logs_kept_ || n.keeps_logs;
    effects_kept_ = effects_kept_ || n.keeps_effects;
    if (!n.route && n.on_revert != Call::OnRevert::go_on) return;
    demand(!revert_pending_, "a revert goes unchecked");
    may_have_reverted_ = n.on_revert == Call::OnRevert::go_on;
    revert_pending_ = may_have_reverted_ && !n.reverted;
  }
  void check(const ExpectRevert& n) {
    demand(may_have_reverted_, "a revert is expected of a call that must succeed");
    revert_pending_ = false;
    failure(n.failure);
  }
  void check(const ExpectEffects& n) {
    demand(effects_kept_, "effects are expected but not kept");
    for (const ExprId operand : operands_of(Step{.node = n})) total(operand, ir_.type_of(operand));
  }
  void check(const ExpectLogs& n) {
    demand(logs_kept_, "logs are expected but not kept");
    for (const Emit& log : n.logs) check(log);
  }

  const Module& ir_;
  std::string_view name_;
  Map<LocalId, bool> visible_;
  const Route* route_ = nullptr;
  bool in_case_ = false;
  bool may_have_reverted_ = false;
  bool effects_kept_ = false;
  bool revert_pending_ = false;
  bool logs_kept_ = false;
};

}  // namespace

bool is_comparable(const Module& ir, TypeId type) {
  Set<TypeId> seen;
  return !reaches_map(ir, type, seen);
}

void verify(const Module& ir) {
  for (const FunctionId id : ir.functions.ids()) {
    Verifier(ir, ir[id].name, ir[id].parameters).typed(ir[id].body, ir[id].result);
  }
  for (const RouteId id : ir.routes.ids()) {
    const std::optional<EntityId> owner = ir[id].owner;
    if (owner && !ir[*owner].is_extern) Verifier(ir, ir[id].name, ir[id].parameters).route(ir[id]);
  }
  for (const Test& test : ir.tests) Verifier(ir, test.title, {}).steps(test);
  for (const Theorem& theorem : ir.theorems) Verifier(ir, theorem.title, {}).steps(theorem);
}

}  // namespace cambrian::ir
