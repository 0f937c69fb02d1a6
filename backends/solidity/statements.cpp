#include "solidity/statements.h"

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/abi.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

class StatementWriter {
 public:
  StatementWriter(Body& body, Storage& storage, std::optional<ir::EntityId> home)
      : body_(body), storage_(storage), ir_(body.unit().ir()), home_(home) {}

  void block(const ir::Block& statements) {
    for (const ir::Stmt& stmt : statements)
      std::visit([&](const auto& node) { this->write(node); }, stmt.node);
  }

 private:
  Writer& out() { return body_.out(); }

  std::string name_of(const ir::Signal& signal) {
    return signal.owner && signal.owner == home_ ? ir::public_name(signal.name)
                                                 : body_.unit().declared(signal);
  }

  void write(const ir::Bind& n) { body_.bind(n.local, n.value); }

  void write(const ir::Require& n) {
    if (n.failure.kind != ir::Failure::Kind::error) {
      body_.statement(
          call("require", {body_.expr(n.condition), {.text = quote(failure_message(n.failure))}}));
      return;
    }
    const Code violated = body_.negated(n.condition);
    const auto then = out().block("if ({})", body_.use(violated));
    write(ir::Fail{n.failure});
  }

  void write(const ir::Fail& n) {
    if (n.failure.kind != ir::Failure::Kind::error) {
      out().line("revert({});", quote(failure_message(n.failure)));
      return;
    }
    const ir::Signal& error = ir_[n.failure.error];
    const Codes arguments = body_.operands(n.failure.arguments);
    body_.statement(
        arguments.size() <= Body::kMostArguments
            ? call("revert " + name_of(error), arguments)
            : call(revert_helper(body_.unit()), {encode_error(body_, error, arguments)}));
  }

  /// Whether the value is the place's own plus or minus something.
  [[nodiscard]] bool is_adjustment(const ir::Place& place, const ir::Expr& value) const {
    if (!value.is(ir::Op::add) && !value.is(ir::Op::subtract)) return false;
    const std::optional<ir::Place> read = ir::place_of(ir_, value.operands[0]);
    return read && read->member == place.member &&
           ir::same_expressions(ir_, read->keys, place.keys);
  }

  void write(const ir::Write& n) {
    const Codes keys = body_.operands(n.place.keys);
    if (n.value && is_adjustment(n.place, ir_[*n.value])) {
      const ir::Expr& sum = ir_[*n.value];
      storage_.write(body_, n.place.member, keys, body_.operands({sum.operands[1]})[0],
                     sum.is(ir::Op::add) ? "+=" : "-=");
      return;
    }
    const bool clears = n.value && ir_.is_map(ir_.type_of(*n.value)) && ir_[*n.value].is_zero();
    if (clears) storage_.clear(body_, n.place.member, keys);
    std::optional<Code> value;
    if (n.value && !clears) value = body_.expr(*n.value);
    // A map must be in memory before the one that it replaces is cleared.
    if (value && ir_.is_map(ir_.type_of(*n.value)) && ir_[*n.value].as<ir::LocalRef>() == nullptr) {
      value = body_.declare(body_.unit().variable("copy", ir_.type_of(*n.value)), value);
    }
    storage_.write(body_, n.place.member, keys, value);
  }

  void write(const ir::Erase& n) {
    ir::Exprs keys = n.place.keys;
    keys.push_back(n.key);
    storage_.erase(body_, n.place.member, body_.operands(keys));
  }

  void write(const ir::If& n) {
    const Code condition = body_.expr(n.condition);
    const auto then = out().block("if ({})", body_.use(condition));
    block(n.then);
    if (n.otherwise.empty()) return;
    out().between("} else {");
    block(n.otherwise);
  }

  void write(const ir::Emit& n) {
    const ir::Signal& event = ir_[n.event];
    const Codes arguments = body_.operands(n.arguments);
    if (arguments.size() <= Body::kMostArguments) {
      body_.statement(call("emit " + name_of(event), arguments));
      return;
    }
    const LogParts parts = encode_log(body_, event, arguments);
    Codes all{parts.data};
    for (const Code& topic : parts.topics)
      all.push_back(body_.declare({.name = "topic", .type = "bytes32"}, topic));
    body_.statement(call(log_helper(body_.unit(), parts.topics.size()), all));
  }

  void write(const ir::Return& n) {
    n.value ? body_.write_return(*n.value) : out().line("return;");
  }

  Body& body_;
  Storage& storage_;
  const ir::Module& ir_;
  std::optional<ir::EntityId> home_;
};

}  // namespace

std::string failure_message(const ir::Failure& failure) {
  return failure.kind == ir::Failure::Kind::code ? fmt::format("throw({})", failure.code)
                                                 : "from clause failed";
}

void write_statements(Body& body, Storage& storage, std::optional<ir::EntityId> home,
                      const ir::Block& block) {
  StatementWriter(body, storage, home).block(block);
}

}  // namespace cambrian::solidity
