#include "solidity/statements.h"

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/abi.h"
#include "solidity/guards.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::ExprId;
using Cause = ir::Failure::Kind;

/// Whether the statement needs no code.
bool is_void(const Storage& storage, const ir::Stmt& stmt) {
  if (const auto* const write = stmt.as<ir::Write>())
    return !write->value && !storage.tracks_path(write->place);
  const auto* const require = stmt.as<ir::Require>();
  return require != nullptr && require->failure.kind == Cause::static_change;
}

class StatementWriter {
 public:
  StatementWriter(Body& body, Storage& storage, std::optional<ir::EntityId> home)
      : body_(body),
        unit_(body.unit()),
        storage_(storage),
        ir_(unit_.ir()),
        home_(home),
        guards_(body) {}

  void block(const ir::Block& statements) {
    const Guards::Scope scope(guards_);
    for (std::size_t i = 0; i < statements.size(); ++i) {
      const ir::Stmt& stmt = statements[i];
      if (is_void(storage_, stmt)) continue;
      guards_.before(std::span{statements}.subspan(i));
      std::visit([&](const auto& node) { this->write(node); }, stmt.node);
      guards_.after(stmt);
    }
  }

 private:
  Writer& out() { return body_.out(); }

  std::string name_of(const ir::Signal& signal) {
    return signal.owner && signal.owner == home_ ? ir::public_name(signal.name)
                                                 : unit_.declared(signal);
  }

  static Code message(const ir::Failure& failure) {
    return {.text = quote(ir::failure_message(failure.kind, failure.code))};
  }

  void write(const ir::Bind& n) { body_.bind(n.local, n.value); }

  void write(const ir::Require& n) {
    if (n.failure.kind >= Cause::code) {
      body_.statement(call("require", {body_.operand(n.condition), message(n.failure)}));
      return;
    }
    const Code violated = body_.negated(n.condition);
    const auto then = out().block("if ({})", body_.use(violated));
    write(ir::Fail{n.failure});
  }

  void write(const ir::Fail& n) {
    const Codes arguments = body_.operands(n.failure.arguments);
    if (n.failure.kind >= Cause::code) {
      body_.statement(call("revert", {message(n.failure)}));
    } else if (n.failure.kind == Cause::panic) {
      const Code signature{.text = quote("Panic(uint256)")};
      body_.statement(call(revert_helper(unit_),
                           {call("abi.encodeWithSignature", with_first(signature, arguments))}));
    } else if (n.failure.kind != Cause::error) {
      out().line("revert();");
    } else if (const ir::Signal& error = ir_[n.failure.error]; arguments.size() <= kMostArguments) {
      body_.statement(call("revert " + name_of(error), arguments));
    } else {
      body_.statement(call(revert_helper(unit_), {encode_error(body_, error, arguments)}));
    }
  }

  /// Whether the value is the place's own plus or minus something.
  [[nodiscard]] bool is_adjustment(const ir::Place& place, const ir::Expr& value) const {
    if (!value.is(ir::Op::add) && !value.is(ir::Op::subtract)) return false;
    const std::optional<ir::Place> read = ir::place_of(ir_, value.operands[0]);
    return read && ir::same_place(ir_, *read, place) && !body_.recall(value.operands[0]);
  }

  Spot spot(const ir::Place& place) { return body_.spot(place, storage_.has_bookkeeping(place)); }

  /// A value to store, which must not change while storage does.
  Code stored(ExprId value) {
    const bool may_change =
        !ir_[ir_.type_of(value)].is_word() && ir_[value].facts.has(ir::Facts::reads_state);
    return may_change ? body_.held(value, "copy") : body_.operand(value);
  }

  void write(const ir::Write& n) {
    if (!n.value) {
      storage_.touch(body_, body_.spot(n.place, true));
      return;
    }
    const ir::Expr& value = ir_[*n.value];
    const Spot at = spot(n.place);
    if (guards_.rules_out_overflow(value)) {
      // The operands of a place cannot fail, so nothing else goes unchecked.
      const auto block = out().block("unchecked");
      storage_.write(body_, at, body_.expr(*n.value));
    } else if (is_adjustment(n.place, value)) {
      storage_.adjust(body_, at,
                      value.is(ir::Op::add) ? "+=" : "-=", body_.operand(value.operands[1]));
    } else if (value.is_zero() && !ir_[value.type].is_word()) {
      storage_.clear(body_, at);
    } else {
      storage_.write(body_, at, stored(*n.value));
    }
  }

  void write(const ir::Erase& n) {
    const Spot map = body_.spot(n.place, true);
    storage_.erase(body_, map, body_.held(n.key, "key"));
  }

  void write(const ir::Push& n) {
    const Spot vector = spot(n.place);
    // solc may grow the array before it evaluates an argument beside it.
    const bool sees_growth = ir_[n.value].facts.has(ir::Facts::reads_state);
    storage_.push(body_, vector,
                  sees_growth ? body_.held(n.value, "item") : body_.operand(n.value));
  }

  void write(const ir::If& n) {
    const Code condition = body_.expr(n.condition);
    const auto then = out().block("if ({})", body_.use(condition));
    block(n.then);
    if (n.otherwise.empty()) return;
    out().between("} else {");
    block(n.otherwise);
  }

  void write(const ir::Loop& n) {
    body_.loop(n.source, n.round,
               {.each = [&] { block(n.body); }, .repeats = !ir::always_exits(n.body)});
  }

  void write(const ir::Emit& n) {
    write_emit(body_, ir_[n.event], name_of(ir_[n.event]), n.arguments);
  }

  void write(const ir::Return& n) {
    n.value ? body_.write_return(*n.value) : out().line("return;");
  }

  void write(const ir::Invoke& n) {
    const ir::Route& route = ir_[n.route];
    const Code invocation = call(
        route_function(unit_, n.route),
        body_.packed(route.name, locals_of(ir_, route.parameters), body_.operands(n.arguments)));
    if (!always_fails(route.body)) {
      body_.statement(invocation);
      return;
    }
    out().line("// This always reverts. The `if` keeps solc from warning of what follows.");
    out().line("if (true) {};", body_.use(invocation));
  }

  /// Those that can fail do so here, in order, and thus before the call checks anything.
  Codes evaluated(const ir::Exprs& ids) {
    return map_each(ids, [&](ExprId id) {
      constexpr unsigned kDeepest = 3;
      const Code code = body_.expr(id);
      return ir_[id].facts.may_fail() || code.depth > kDeepest
                 ? body_.declare(unit_.variable("operand", ir_.type_of(id)), code)
                 : code;
    });
  }

  [[nodiscard]] std::optional<Code> payment(ExprId value, const Code& code) const {
    return ir_.known_word(value) == Word{} ? std::nullopt : std::optional{code};
  }

  void write(const ir::Send& n) {
    const Codes head = evaluated({n.destination, n.value});
    const Codes arguments = evaluated(n.arguments);
    const Code result = call_out(body_, callee_of(unit_, n.route), head[0], arguments,
                                 payment(n.value, head[1]), Target::unknown);
    n.result ? body_.bind(*n.result, result) : body_.statement(result);
  }

  void write(const ir::Transfer& n) {
    body_.statement(call(transfer_helper(unit_), body_.operands({n.destination, n.value, n.data})));
  }

  void write(const ir::Deploy& n) {
    const Code value = evaluated({n.value})[0];
    const Codes arguments = evaluated(n.arguments);
    body_.statement(call_out(body_, factory_callee(unit_, external_deploy(ir_, n.entity)),
                             {.text = "_factory"}, arguments, payment(n.value, value)));
  }

  Body& body_;
  Unit& unit_;
  Storage& storage_;
  const ir::Module& ir_;
  std::optional<ir::EntityId> home_;
  Guards guards_;
};

}  // namespace

bool always_fails(const ir::Block& block) {
  bool returns = false;
  ir::walk(block,
           [&](const ir::Stmt& stmt) { returns = returns || stmt.as<ir::Return>() != nullptr; });
  return !returns && ir::always_exits(block);
}

std::string route_function(Unit& unit, ir::RouteId id) {
  const ir::Route& route = unit.ir()[id];
  return unit.name_for(
      fmt::format("route {}", index_of(id)),
      route.role == ir::Route::Role::internal ? route.name : "run" + capitalized(route.name));
}

ir::Exprs written_roots(const Storage& storage, const ir::Block& block) {
  ir::Exprs roots;
  ir::walk(block, [&](const ir::Stmt& stmt) {
    if (!is_void(storage, stmt)) append(roots, ir::operands_of(stmt));
  });
  return roots;
}

void write_statements(Body& body, Storage& storage, std::optional<ir::EntityId> home,
                      const ir::Block& block) {
  StatementWriter(body, storage, home).block(block);
}

}  // namespace cambrian::solidity
