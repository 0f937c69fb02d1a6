#include "ir/verify.h"

#include <fmt/format.h>

#include <stdexcept>

namespace cambrian::ir {
namespace {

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
    demand(ir_[type].kind <= TypeKind::map, "an expression has no type");
    std::visit([&](const auto& node) { expr(node, e); }, e.node);
  }

  void route(const Route& route) {
    route_ = &route;
    block(route.body);
    demand(!route.result || always_exits(route.body), "a path returns nothing");
  }

  void steps(const Case& test) {
    subject_ = test.subject;
    for (const Step& step : test.steps)
      std::visit([&](const auto& node) { check(node); }, step.node);
    for (const Input& input : test.inputs) demand(is_visible(input.local), "an input is not drawn");
    demand(!revert_pending_, "a revert goes unchecked");
  }

 private:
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

  void expr(const Literal& n, const Expr& e) const {
    demand(ir_.is_map(e.type) ? n.value.is_zero() : ir_[e.type].number.holds(n.value),
           "a literal is out of range");
  }
  void expr(const LocalRef& n, const Expr& e) const {
    demand(is_visible(n.local) && ir_[n.local].type == e.type, "a local is out of scope");
  }
  void expr(const ConstantRef& n, const Expr& e) const {
    demand(ir_[n.constant].type == e.type, "a constant has the wrong type");
  }
  void expr(const MemberRef& n, const Expr& e) const {
    demand(ir_[n.member].type == e.type, "a member has the wrong type");
  }
  void expr(const ContextRef& n, const Expr& /*e*/) const {
    demand(!subject_ || n.field > ContextField::value, "a case reads the context of a call");
  }
  void expr(const Apply& n, const Expr& e) { arguments(e.operands, ir_[n.function].parameters); }
  void expr(const AddressOf& n, const Expr& e) { arguments(e.operands, ir_[n.entity].identity); }
  void expr(const Query& n, const Expr& e) {
    demand(subject_ && ir_[n.route].is_read_only(), "a query is misplaced");
    arguments(e.operands, ir_[n.route].parameters);
  }
  void expr(const Branch& /*n*/, const Expr& e) {
    arguments(e.operands, std::vector{kBool, e.type, e.type}, [](TypeId type) { return type; });
  }
  void expr(const Let& n, const Expr& e) {
    typed(e.operands[0], ir_[n.local].type);
    // An expression may be evaluated twice in one body, so its locals may be bound twice.
    visible_[n.local] = true;
    typed(e.operands[1], e.type);
    visible_[n.local] = false;
  }
  void expr(const Primitive& n, const Expr& e) {
    const TypeId first = ir_.type_of(e.operands[0]);
    demand(ir_.is_map(first) == (n.op >= Op::map_get), "a map and a word are confused");
    any(e.operands[0]);
    for (std::size_t i = 1; i < e.operands.size(); ++i) {
      if (n.op == Op::shift_left || n.op == Op::shift_right) {
        any(e.operands[i]);
      } else if (!ir_.is_map(first)) {
        typed(e.operands[i], first);
      } else {
        typed(e.operands[i], n.op == Op::map_insert && i == 2 ? ir_[first].value : ir_[first].key);
      }
    }
  }

  TypeId place(const Place& at) {
    TypeId type = ir_[at.member].type;
    demand(!route_->is_read_only() && !ir_[at.member].is_identity, "a write is misplaced");
    for (const ExprId key : at.keys) {
      total(key, ir_[type].key);
      type = ir_[type].value;
    }
    return type;
  }

  void failure(const Failure& n) {
    if (n.kind == Failure::Kind::error && !(subject_ && n.arguments.empty())) {
      arguments(n.arguments, ir_[n.error].fields);
    } else {
      for (const ExprId id : n.arguments) typed(id, kU256);
    }
  }

  void block(const Block& body) {
    for (const Stmt& stmt : body) std::visit([&](const auto& node) { check(node); }, stmt.node);
    for (const Stmt& stmt : body) {
      if (const auto* const bind = stmt.as<Bind>()) visible_[bind->local] = false;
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
    for (const ExprId key : n.likely_keys) total(key, ir_.type_of(key));
    declare(n.local);
  }
  void check(const Assume& n) { typed(n.condition, kBool); }
  void check(const SetBlock& n) { typed(n.value, kU64); }
  void check(const SetBalance& n) { typed(n.value, kU256); }
  void check(const Pin& n) { typed(n.value, ir_[n.member].type); }
  void check(const Expect& n) { typed(n.condition, kBool); }
  void check(const Call& n) {
    demand(!revert_pending_, "a revert goes unchecked");
    total(n.sender, kAddress);
    total(n.value, kU256);
    if (n.route) {
      arguments(n.arguments, ir_[*n.route].parameters);
    } else if (subject_) {
      arguments(n.arguments, ir_.deployment_parameters(*subject_));
    }
    if (n.result) declare(*n.result);
    revert_pending_ = n.may_revert;
    logs_kept_ = n.keeps_logs;
  }
  void check(const ExpectRevert& n) {
    demand(revert_pending_, "a revert is expected of a call that must succeed");
    revert_pending_ = false;
    failure(n.failure);
  }
  void check(const ExpectLogs& n) {
    demand(logs_kept_, "logs are expected but not kept");
    for (const Emit& log : n.logs) check(log);
  }

  const Module& ir_;
  std::string_view name_;
  Map<LocalId, bool> visible_;
  const Route* route_ = nullptr;
  std::optional<EntityId> subject_;
  bool revert_pending_ = false;
  bool logs_kept_ = false;
};

}  // namespace

void verify(const Module& ir) {
  for (const FunctionId id : ir.functions.ids()) {
    Verifier(ir, ir[id].name, ir[id].parameters).typed(ir[id].body, ir[id].result);
  }
  for (const RouteId id : ir.routes.ids())
    Verifier(ir, ir[id].name, ir[id].parameters).route(ir[id]);
  for (const Test& test : ir.tests) Verifier(ir, test.title, {}).steps(test);
  for (const Theorem& theorem : ir.theorems) Verifier(ir, theorem.title, {}).steps(theorem);
}

}  // namespace cambrian::ir
