#include "solidity/body.h"

#include <stdexcept>

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/functions.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

[[noreturn]] void out_of_reach() {
  throw std::logic_error("code reads something that is not in its reach");
}

}  // namespace

std::vector<std::string> texts(const Codes& codes) {
  return map_each(codes, [](const Code& code) { return code.text; });
}

Code call(std::string_view name, const Codes& arguments) {
  // An external call keeps an address, a selector and a value below its arguments.
  constexpr unsigned kBelowArguments = 3;
  Code code{.text = fit(name, texts(arguments)), .depth = kBelowArguments};
  for (unsigned i = 0; i < arguments.size(); ++i)
    code.depth = std::max(code.depth, kBelowArguments + i + arguments[i].depth);
  return code;
}

Code indexed(std::string_view base, const Codes& keys) {
  Code code{.text = std::string{base}};
  for (const Code& key : keys) {
    code.text += fmt::format("[{}]", key.text);
    code.depth = std::max(code.depth, key.depth + 1);
  }
  return code;
}

Code Surroundings::read(ir::MemberId /*member*/, const Codes& /*keys*/) { out_of_reach(); }
Code Surroundings::observe(ir::Op /*op*/, ir::MemberId /*member*/, const Codes& /*keys*/) {
  out_of_reach();
}
std::string Surroundings::block_field(ir::ContextField field) {
  if (field == ir::ContextField::timestamp) return "block.timestamp";
  return field == ir::ContextField::block_number ? "block.number" : "block.chainid";
}
std::string Surroundings::constant(ir::ConstantId /*id*/) { out_of_reach(); }
std::string Surroundings::macro(ir::FunctionId /*id*/) { out_of_reach(); }
std::string Surroundings::self() { out_of_reach(); }
std::string Surroundings::factory() { out_of_reach(); }
std::optional<std::string> Surroundings::skips_from() { return std::nullopt; }
Code Surroundings::query(Body& /*body*/, ir::RouteId /*route*/, const Codes& /*arguments*/) {
  out_of_reach();
}

Body::Body(Unit& unit, Surroundings& surroundings, bool has_frame)
    : unit_(unit), ir_(unit.ir()), surroundings_(surroundings), names_(&unit.names()) {
  if (has_frame) frame_name_ = claim("v");
}

std::string Body::claim(std::string_view wish) {
  std::string name = ir::public_name(wish);
  // A trailing underscore is Solidity's own habit for a name that would shadow another.
  if (unit_.names().is_taken(name)) name += '_';
  name = names_.claim(name);
  unit_.note_local(name);
  return name;
}

Code Body::declare(const Variable& wish, const std::optional<Code>& value,
                   const std::string& name) {
  Variable& variable = variables_.emplace_back(wish);
  variable.name = name.empty() ? claim(wish.name) : name;
  if (frame_name_.empty()) {
    out().line("{} {}{};", variable.located_type(), variable.name,
               value ? " = " + use(*value) : "");
    return {.text = variable.name};
  }
  Code field{.text = fmt::format("{}.{}", frame_name_, variable.name)};
  if (value) out().line("{} = {};", field.text, use(*value));
  return field;
}

void Body::expect_reads(const ir::Exprs& roots) {
  for (const ir::ExprId root : roots) {
    ir::walk(ir_, root, [&](const ir::Expr& expr) {
      if (const auto* const read = expr.as<ir::LocalRef>()) read_.insert(read->local);
    });
  }
}

void Body::bind(ir::LocalId local, ir::ExprId value) {
  const Code code = expr(value);
  if (is_read(local)) {
    define(local, declare(unit_.variable(ir_[local].name, ir_[local].type), code));
  } else if (!ir_.known_word(value)) {
    out().line("{}; // unused{}", use(code),
               ir_[value].facts.may_fail() ? ", but it may fail" : "");
  }
}

const std::string& Body::use(const Code& code) {
  deepest_ = std::max(deepest_, code.depth);
  return code.text;
}

Codes Body::packed(const std::string& callee, const std::vector<ir::Local>& parameters,
                   const Codes& arguments) {
  if (arguments.size() <= kMostArguments) return arguments;
  Code code{.text = fit(argument_struct(unit_, callee, variables_of(unit_, parameters)).type,
                        texts(arguments))};
  // Each field is stored as soon as it is computed.
  for (const Code& argument : arguments) code.depth = std::max(code.depth, argument.depth + 2);
  return {code};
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
  } else {
    const Code code = expr(value);
    out().line("return {};", use(code));
  }
}

}  // namespace cambrian::solidity
