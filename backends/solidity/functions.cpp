#include "solidity/functions.h"

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/declarations.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

/// The EVM reaches 16 slots. One is kept for what a statement itself pushes.
constexpr std::size_t kUsableSlots = 15;

/// Writes nothing, and returns false, if the function needs a frame and may not have one.
bool try_function(Writer& out, Unit& unit, Surroundings& surroundings, const Signature& signature,
                  const BodyWriter& write, bool has_frame) {
  const std::string& prefix =
      signature.struct_prefix.empty() ? signature.name : signature.struct_prefix;
  Body body(unit, surroundings, has_frame);
  std::vector<std::string> formals;
  Codes parameters;
  if (signature.takes_struct) {
    const ArgumentStruct packed = argument_struct(unit, prefix, signature.parameters);
    const std::string name = body.claim("args");
    formals.push_back(fmt::format("{} memory {}", packed.type, name));
    Code whole{.text = name};
    if (has_frame) {
      whole = body.declare({.name = name, .type = packed.type, .in_memory = true}, whole, name);
    } else if (!signature.is_unused.empty() && !contains(signature.is_unused, false)) {
      body.ignore(whole);
    }
    parameters =
        map_each(packed.fields, [&](const std::string& field) { return whole.dot(field); });
  }
  for (std::size_t i = parameters.size(); i < signature.parameters.size(); ++i) {
    const Variable& parameter = signature.parameters[i];
    const bool is_unused = i < signature.is_unused.size() && signature.is_unused[i];
    const Code name{.text = body.claim(parameter.name)};
    formals.push_back(fmt::format("{} {}", parameter.located_type(),
                                  is_unused ? fmt::format("/* {} */", name.text) : name.text));
    parameters.push_back(has_frame && !is_unused ? body.declare(parameter, name, name.text) : name);
  }
  write(body, parameters);
  const std::size_t slots =
      formals.size() + signature.results.size() + body.variables().size() + body.deepest();
  if (!has_frame && slots > kUsableSlots) return false;

  const std::string tail =
      (signature.attributes.empty() ? "" : ' ' + signature.attributes) + returns(signature.results);
  const auto block = out.block(
      "{}", fit((signature.is_special ? "" : "function ") + signature.name, formals, tail));
  if (has_frame && !body.variables().empty()) {
    out.line("{} memory {};", unit.structure(capitalized(prefix) + "Locals", body.variables()),
             body.frame_name());
  }
  out.lines(body.text());
  return true;
}

}  // namespace

void write_function(Writer& out, Unit& unit, Surroundings& surroundings, const Signature& signature,
                    const BodyWriter& write) {
  if (!try_function(out, unit, surroundings, signature, write, false)) {
    try_function(out, unit, surroundings, signature, write, true);
  }
}

std::string returns(const std::vector<Variable>& results) {
  if (results.empty()) return "";
  return fmt::format(
      " returns ({})",
      join(map_each(results, [](const Variable& result) { return result.located_type(); })));
}

std::vector<ir::Local> locals_of(const ir::Module& ir, const std::vector<ir::LocalId>& ids) {
  return map_each(ids, [&](ir::LocalId id) { return ir[id]; });
}

std::vector<Variable> variables_of(Unit& unit, const std::vector<ir::Local>& locals) {
  return map_each(locals,
                  [&](const ir::Local& local) { return unit.variable(local.name, local.type); });
}

ArgumentStruct argument_struct(Unit& unit, const std::string& callee,
                               std::vector<Variable> parameters) {
  // A field must not hide the type of another.
  NameScope names(&unit.top_level());
  ArgumentStruct packed;
  for (Variable& field : parameters) {
    field.name = names.claim(ir::public_name(identifier(field.name)));
    packed.fields.push_back(field.name);
  }
  packed.type = unit.structure(capitalized(callee) + "Args", parameters);
  return packed;
}

std::vector<bool> unused_among(const ir::Module& ir, const std::vector<ir::LocalId>& parameters,
                               const ir::Exprs& roots) {
  const Set<ir::LocalId> read = ir::free_locals(ir, roots);
  return map_each(parameters, [&](ir::LocalId local) { return !read.contains(local); });
}

void enter(Body& body, const std::vector<ir::LocalId>& locals, const Codes& parameters,
           const ir::Exprs& roots) {
  for (std::size_t i = 0; i < locals.size(); ++i) body.define(locals[i], parameters[i]);
  body.expect_reads(roots);
}

Signature internal_signature(Unit& unit, std::string name, const std::string& callee,
                             const std::vector<ir::Local>& parameters, std::string attributes) {
  return {.name = std::move(name),
          .parameters = variables_of(unit, parameters),
          .attributes = std::move(attributes),
          .takes_struct = parameters.size() > kMostArguments,
          .struct_prefix = callee};
}

void write_core_function(Writer& out, Unit& unit, Surroundings& surroundings, ir::FunctionId id,
                         const std::string& name, std::string_view attributes) {
  const ir::Function& function = unit.ir()[id];
  Signature signature =
      internal_signature(unit, name, function.name, locals_of(unit.ir(), function.parameters),
                         std::string{attributes});
  signature.results = {unit.variable("", function.result)};
  signature.is_unused = unused_among(unit.ir(), function.parameters, {function.body});
  write_comment(out, unit, function);
  write_function(out, unit, surroundings, signature, [&](Body& body, const Codes& parameters) {
    enter(body, function.parameters, parameters, {function.body});
    body.write_return(function.body);
  });
}

std::string pure_function(Unit& unit, ir::FunctionId id) {
  const std::string key = fmt::format("function {}", index_of(id));
  std::string name = unit.name_for(key, unit.ir()[id].name);
  unit.once(key, [&](Writer& out) {
    Surroundings nothing;
    write_core_function(out, unit, nothing, id, name, "pure");
  });
  return name;
}

}  // namespace cambrian::solidity
