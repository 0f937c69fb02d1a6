#include "solidity/body.h"

#include <stdexcept>

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

[[noreturn]] void out_of_reach() {
  throw std::logic_error("code reads something that is not in its reach");
}

}  // namespace

Code Surroundings::read(Body& /*body*/, const Spot& /*spot*/, const Aspect& /*aspect*/) {
  out_of_reach();
}
std::string Surroundings::block_field(ir::ContextField field) {
  if (field == ir::ContextField::timestamp) return "block.timestamp";
  return field == ir::ContextField::block_number ? "block.number" : "block.chainid";
}
bool Surroundings::declares(ir::ConstantId /*id*/) const { return false; }
std::string Surroundings::macro(ir::FunctionId /*id*/) { out_of_reach(); }
Code Surroundings::address_of(Body& /*body*/, ir::EntityId /*entity*/, const Codes& /*identity*/) {
  out_of_reach();
}
std::optional<std::string> Surroundings::skips_from() { return std::nullopt; }
Code Surroundings::query(Body& /*body*/, const ir::Expr& /*query*/, const Codes& /*operands*/) {
  out_of_reach();
}

Body::Body(Unit& unit, Surroundings& surroundings, bool has_frame)
    : unit_(unit), ir_(unit.ir()), surroundings_(surroundings), names_(&unit.names()) {
  if (has_frame) frame_name_ = claim("v");
}

std::string Body::claim(std::string_view wish) {
  std::string name = ir::public_name(identifier(wish));
  // A trailing underscore is Solidity's own habit for a name that would shadow another.
  if (unit_.names().is_taken(name)) name += '_';
  name = names_.claim(name);
  unit_.note_local(name);
  return name;
}

std::pair<std::string, Code> Body::declaration(const Variable& wish,
                                               const std::optional<Code>& value,
                                               const std::string& name) {
  Variable& variable = variables_.emplace_back(wish);
  variable.name = name.empty() ? claim(wish.name) : name;
  const std::string start = value ? " = " + use(*value) : "";
  if (frame_name_.empty()) {
    return {fmt::format("{} {}{}", variable.located_type(), variable.name, start),
            {.text = variable.name}};
  }
  const Code field = Code{.text = frame_name_}.dot(variable.name);
  return {value ? field.text + start : "", field};
}

Code Body::declare(const Variable& wish, const std::optional<Code>& value,
                   const std::string& name) {
  const auto [text, variable] = declaration(wish, value, name);
  if (!text.empty()) out().line("{};", text);
  return variable;
}

void Body::expect_reads(const ir::Exprs& roots) {
  for (const ir::ExprId root : roots) {
    ir::walk(ir_, root, [&](const ir::Expr& expr) {
      if (const auto* const read = expr.as<ir::LocalRef>()) read_.insert(read->local);
    });
  }
}

void Body::bind(ir::LocalId local, ir::ExprId value) {
  const bool is_idle =
      !is_read(local) && !ir_[value].facts.may_fail() && ir::free_locals(ir_, value).empty();
  if (!is_idle) bind(local, expr(value));
}

void Body::bind(ir::LocalId local, const Code& value) {
  const Code variable = declare(unit_.variable(ir_[local].name, ir_[local].type), value);
  define(local, variable);
  if (!is_read(local)) ignore(variable);
}

Code Body::held(ir::ExprId id, const std::string& name) {
  const ir::Expr& e = ir_[id];
  const bool is_cheap = e.as<ir::LocalRef>() != nullptr || ir_.known_word(id) ||
                        e.node == ir::ExprNode{ir::ContextRef{ir::ContextField::sender}};
  const Code code = expr(id);
  return is_cheap ? code : declare(unit_.variable(name, e.type), code);
}

const std::string& Body::use(const Code& code) {
  deepest_ = std::max(deepest_, code.depth);
  return code.text;
}

void Body::assign(const Code& target, const Code& value, std::string_view assignment) {
  // The value is on the stack while the target is computed.
  deepest_ = std::max(deepest_, target.depth + 2);
  out().line("{} {} {};", target.text, assignment, use(value));
}

Codes Body::packed(const std::string& callee, const std::vector<ir::Local>& parameters,
                   const Codes& arguments) {
  if (arguments.size() <= kMostArguments) return arguments;
  return {construct(row_of(unit_, callee, parameters).type, arguments)};
}

Code Body::shallow(const Code& code, const Variable& wish) {
  return code.depth > kDeepestOperand ? declare(wish, code) : code;
}

void Body::write_return(ir::ExprId value) {
  const ir::Expr& e = ir_[value];
  const auto is_simple = [&](ir::ExprId id) {
    return ir_[id].as<ir::Let>() == nullptr && ir_[id].as<ir::Branch>() == nullptr;
  };
  if (const auto* const let = e.as<ir::Let>()) {
    bind(let->local, e.operands[0]);
    write_return(e.operands[1]);
  } else if (e.as<ir::Branch>() != nullptr &&
             !(is_simple(e.operands[1]) && is_simple(e.operands[2]))) {
    {
      const auto then = out().block("if ({})", use(expr(e.operands[0])));
      write_return(e.operands[1]);
    }
    write_return(e.operands[2]);
  } else if (!reply_.is_spread || reply_.is_encoded) {
    write_return(e.type, reply_.is_encoded ? held(value, "result") : expr(value));
  } else if (e.as<ir::Construct>() != nullptr && !ir_[e.type].has_tag()) {
    const Code components = call("", operands(e.operands));
    out().line("return {};", use(components));
  } else {
    write_return(e.type, expr(value));
  }
}

void Body::write_return(ir::TypeId type, const Code& value) {
  Code reply = value;
  if (reply_.is_encoded) {
    reply =
        reply_.is_spread ? encoded(unit_, row_of(unit_, type), value) : call("abi.encode", {value});
  } else if (reply_.is_spread) {
    const Code whole = declare(unit_.variable("result", type), value);
    reply = call("", map_each(row_of(unit_, type).fields,
                              [&](const std::string& field) { return whole.dot(field); }));
  }
  out().line("return {};", use(reply));
}

}  // namespace cambrian::solidity
