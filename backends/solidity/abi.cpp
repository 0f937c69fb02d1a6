#include "solidity/abi.h"

#include "ir/abi.h"
#include "ir/public_names.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::Mutability;

/// A selector, and then arguments that are too many for one call of `abi.encode`.
Code with_selector(Body& body, const Code& selector, const std::string& callee,
                   const std::vector<ir::Local>& parameters, const Codes& arguments) {
  const Code data = encoded(body.unit(), callee, parameters, arguments);
  return call("bytes.concat", {selector, body.shallow(data, bytes_named("arguments"))});
}

Callee described(const ir::Module& ir, ir::RouteId id) {
  Callee callee{.function = external_route(ir, id)};
  if (ir[id].role == ir::Route::Role::receive) callee.fixed_data = R"(bytes(""))";
  if (ir[id].role == ir::Route::Role::fallback) callee.fixed_data = R"(bytes(hex"00"))";
  return callee;
}

/// Whether a file that we did not write would spell the type as we do.
bool is_built_in(const ir::Module& ir, ir::TypeId id) {
  const ir::Type& type = ir[id];
  if (type.kind == ir::TypeKind::vector) return is_built_in(ir, type.value);
  return type.kind != ir::TypeKind::enumeration && !type.is_structure();
}

}  // namespace

std::vector<ir::TypeId> External::parameter_types() const {
  return map_each(parameters, [](const ir::Local& parameter) { return parameter.type; });
}

bool External::is_wide(const ir::Module& ir) const {
  constexpr std::size_t kMostValues = 12;
  std::vector<ir::TypeId> replied;
  if (result) replied = spreads_result ? spread_types(ir[*result]) : std::vector{*result};
  return !solc_can_decode(ir, parameter_types()) || !solc_can_encode(ir, replied) ||
         parameters.size() + replied.size() > kMostValues;
}

std::vector<Variable> External::results(Unit& unit) const {
  if (!result) return {};
  return spreads_result ? unit.fields(*result) : std::vector{unit.variable("", *result)};
}

std::string_view External::modifier() const {
  switch (mutability) {
    case Mutability::pure: return " pure";
    case Mutability::view: return " view";
    case Mutability::payable: return " payable";
    case Mutability::writes: break;
  }
  return "";
}

std::string External::signature(const ir::Module& ir) const {
  return ir::signature(ir, name, parameter_types());
}

External external_route(const ir::Module& ir, ir::RouteId id) {
  const ir::Route& route = ir[id];
  return {.name = ir::public_name(route.name),
          .parameters = locals_of(ir, route.parameters),
          .result = route.result,
          .spreads_result = ir::spreads_result(ir, id),
          .mutability = route.mutability};
}

std::optional<External> external_initialize(const ir::Module& ir, ir::EntityId id) {
  const std::optional<ir::RouteId> init = ir[id].init;
  if (!init || ir[*init].parameters.empty()) return std::nullopt;
  External function = external_route(ir, *init);
  function.name = "initialize";
  function.mutability = std::max(function.mutability, Mutability::writes);
  return function;
}

External external_deploy(const ir::Module& ir, ir::EntityId id) {
  return {.name = "deploy" + ir[id].name,
          .parameters = ir.deployment_parameters(id),
          .result = ir::kAddress,
          .mutability = Mutability::payable};
}

External external_predict(const ir::Module& ir, ir::EntityId id) {
  std::vector<ir::Local> identity = ir.deployment_parameters(id);
  identity.resize(ir[id].identity.size());
  return {.name = "predict" + ir[id].name,
          .parameters = std::move(identity),
          .result = ir::kAddress,
          .mutability = Mutability::view};
}

std::string prototype(Unit& unit, const External& function) {
  const std::vector<Variable> parameters = variables_of(unit, function.parameters);
  NameScope names(&unit.top_level());
  const auto formals = map_each(parameters, [&](const Variable& parameter) {
    return fmt::format("{} {}", parameter.located_type(),
                       names.claim(ir::public_name(parameter.name)));
  });
  return fit("function " + function.name, formals,
             fmt::format(" external{}{};", function.modifier(), returns(function.results(unit))));
}

Callee callee_of(Unit& unit, ir::RouteId id) {
  const ir::Module& ir = unit.ir();
  const ir::EntityId owner = *ir[id].owner;
  Callee callee = described(ir, id);
  if (callee.fixed_data) return callee;
  if (unit.program().import_of(owner)) {
    std::vector<ir::TypeId> types = callee.function.parameter_types();
    types.push_back(ir[id].result.value_or(ir::kBool));
    if (!std::ranges::all_of(types, [&](ir::TypeId type) { return is_built_in(ir, type); }))
      return callee;
    callee.is_contract = true;
  }
  callee.declarer = unit.interface(owner);
  return callee;
}

Callee own_callee_of(Unit& unit, ir::RouteId id) {
  const ir::EntityId owner = *unit.ir()[id].owner;
  Callee callee = described(unit.ir(), id);
  // `abi.encodeCall` cannot name the getter that solc makes for a variable.
  const bool is_nameless =
      unit.ir()[id].role == ir::Route::Role::getter && callee.function.spreads_result;
  if (unit.ir()[owner].is_extern || callee.function.is_wide(unit.ir()) || is_nameless)
    return callee;
  callee.declarer = unit.entity(owner);
  callee.is_contract = true;
  return callee;
}

Callee factory_callee(Unit& unit, External function) {
  return {.function = std::move(function),
          .declarer = unit.import(kFactoryPath, "ICambrianFactory")};
}

Code encode_call(Body& body, const Callee& callee, const Codes& arguments) {
  if (callee.fixed_data) return {.text = *callee.fixed_data};
  const External& function = callee.function;
  const Code signature{.text = quote(function.signature(body.unit().ir()))};
  Code data;
  if (arguments.size() > kMostArguments) {
    data = with_selector(body, signature.as("keccak256").as("bytes4"), function.name,
                         function.parameters, arguments);
  } else if (callee.declarer.empty()) {
    data = call("abi.encodeWithSignature", with_first(signature, arguments));
  } else {
    // The arguments of `abi.encodeCall` are a tuple, which is no call of its own.
    const Code tuple = call("", arguments);
    data = {.text = fit("abi.encodeCall",
                        {fmt::format("{}.{}", callee.declarer, function.name), tuple.text}),
            .depth = tuple.depth};
  }
  return body.shallow(data, bytes_named("data"));
}

Code decode_reply(Unit& unit, const External& function, const Code& reply) {
  const ir::TypeId type = *function.result;
  return function.spreads_result ? decoded(unit, row_of(unit, type), reply)
                                 : decoded(unit, type, reply);
}

Code call_out(Body& body, const Callee& callee, const Code& target, const Codes& arguments,
              const std::optional<Code>& value, Target kind) {
  Unit& unit = body.unit();
  const External& function = callee.function;
  const bool is_typed = !callee.declarer.empty() && !callee.fixed_data &&
                        arguments.size() <= kMostArguments && !function.spreads_result &&
                        is_shallow(unit.ir(), function.result.value_or(ir::kBool)) &&
                        (!value || function.mutability == Mutability::payable);
  Code result;
  if (is_typed) {
    Code address = target;
    if (function.result && kind == Target::unknown)
      address = call(code_check_helper(unit), {address});
    if (callee.is_contract) address = address.as("payable");
    result = call(fmt::format("{}.{}{}", address.as(callee.declarer).text, function.name,
                              value ? fmt::format("{{value: {}}}", value->text) : ""),
                  arguments);
    result.depth = std::max({result.depth, address.depth, value ? value->depth + 2 : 0});
  } else {
    const bool is_static = function.mutability <= Mutability::view;
    Codes parts{target, encode_call(body, callee, arguments)};
    if (!is_static) parts.push_back(value.value_or(Code{.text = "0"}));
    result = call(raw_call_helper(unit, is_static), parts);
    if (!function.result) return result;
    result = decode_reply(unit, function, body.declare(bytes_named("reply"), result));
    // Even a result that is dropped must decode.
    result = body.declare(unit.variable("result", *function.result), result);
  }
  if (!function.result || kind == Target::contract) return result;
  return normalized(unit, *function.result,
                    body.shallow(result, unit.variable("result", *function.result)));
}

Code predicted(Body& body, const Code& factory, ir::EntityId entity, const Codes& identity) {
  return call_out(body, factory_callee(body.unit(), external_predict(body.unit().ir(), entity)),
                  factory, identity);
}

std::vector<ir::Local> fields_of(const ir::Signal& signal) {
  return map_each(signal.fields, [](const ir::Field& field) {
    return ir::Local{.name = field.name, .type = field.type};
  });
}

Code encode_error(Body& body, const ir::Signal& error, const Codes& arguments) {
  const Code selector{.text = body.unit().declared(error) + ".selector"};
  return body.shallow(arguments.size() <= kMostArguments
                          ? call("abi.encodeWithSelector", with_first(selector, arguments))
                          : with_selector(body, selector, error.name, fields_of(error), arguments),
                      bytes_named("data"));
}

void write_emit(Body& body, const ir::Signal& event, const std::string& name,
                const ir::Exprs& arguments) {
  Unit& unit = body.unit();
  const Codes codes = body.operands(arguments);
  if (codes.size() <= kMostArguments) {
    body.statement(call("emit " + name, codes));
    return;
  }
  Codes topics{{.text = name + ".selector"}};
  std::vector<ir::Local> fields;
  Codes values;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const ir::Field& field = event.fields[i];
    if (field.indexed) {
      const Code held = body.declare(unit.variable(field.name, field.type), codes[i]);
      topics.push_back(
          body.declare({.name = "topic", .type = "bytes32"}, topic(unit, field.type, held)));
    } else {
      fields.push_back({.name = field.name, .type = field.type});
      values.push_back(codes[i]);
    }
  }
  const Code data = body.declare(bytes_named("data"), encoded(unit, event.name, fields, values));
  body.statement(call(log_helper(unit, topics.size()), with_first(data, topics)));
}

}  // namespace cambrian::solidity
