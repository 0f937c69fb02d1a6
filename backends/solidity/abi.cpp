#include "solidity/abi.h"

#include "ir/public_names.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::Mutability;

std::vector<ir::Local> fields_of(const ir::Signal& signal) {
  return map_each(signal.fields, [](const ir::Signal::Field& field) {
    return ir::Local{.name = field.name, .type = field.type};
  });
}

Codes with_first(Code first, const Codes& rest) {
  Codes all{std::move(first)};
  append(all, rest);
  return all;
}

}  // namespace

bool External::is_wide() const {
  constexpr std::size_t kMostDecoded = 11;
  return parameters.size() > kMostDecoded;
}

std::string External::attributes() const {
  switch (mutability) {
    case Mutability::pure: return "external pure";
    case Mutability::view: return "external view";
    case Mutability::payable: return "external payable";
    case Mutability::writes: break;
  }
  return "external";
}

std::string External::signature(const ir::Module& ir) const {
  return fmt::format(
      "{}({})", name,
      join(map_each(parameters, [&](const ir::Local& p) { return abi_type(ir, p.type); }), ","));
}

External external_route(const ir::Module& ir, ir::RouteId id) {
  const ir::Route& route = ir[id];
  return {.name = ir::public_name(route.name),
          .parameters = locals_of(ir, route.parameters),
          .result = route.result,
          .mutability = route.mutability};
}

std::optional<External> external_initialize(const ir::Module& ir, ir::EntityId id) {
  const std::optional<ir::RouteId> init = ir[id].init;
  if (!init || ir[*init].parameters.empty()) return std::nullopt;
  External function = external_route(ir, *init);
  function.name = "initialize";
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
  NameScope names(&unit.top_level());
  const auto formals = map_each(function.parameters, [&](const ir::Local& parameter) {
    return fmt::format("{} {}", unit.type(parameter.type),
                       names.claim(ir::public_name(parameter.name)));
  });
  const std::string returns =
      function.result ? fmt::format(" returns ({})", unit.type(*function.result)) : "";
  return fit("function " + function.name, formals,
             fmt::format(" {}{};", function.attributes(), returns));
}

Code encode_call(Body& body, const std::string& contract, const External& function,
                 const Codes& arguments) {
  if (arguments.size() > Body::kMostArguments) {
    return call("abi.encodeWithSignature",
                with_first({.text = quote(function.signature(body.unit().ir()))},
                           body.packed(function.name, function.parameters, arguments)));
  }
  // The arguments of `abi.encodeCall` are a tuple, which is no call of its own.
  const Code tuple = call("", arguments);
  return {
      .text = fit("abi.encodeCall", {fmt::format("{}.{}", contract, function.name), tuple.text}),
      .depth = tuple.depth};
}

Code encode_error(Body& body, const ir::Signal& error, const Codes& arguments) {
  return call("abi.encodeWithSelector",
              with_first({.text = body.unit().declared(error) + ".selector"},
                         body.packed(error.name, fields_of(error), arguments)));
}

LogParts encode_log(Body& body, const ir::Signal& event, const Codes& arguments) {
  LogParts parts{.topics = {{.text = body.unit().declared(event) + ".selector"}}};
  std::vector<ir::Local> fields;
  Codes values;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ir::Signal::Field& field = event.fields[i];
    if (field.indexed) {
      const Code encoded = call("abi.encode", {arguments[i]});
      parts.topics.push_back(
          {.text = fmt::format("bytes32({})", encoded.text), .depth = encoded.depth});
    } else {
      fields.push_back({.name = field.name, .type = field.type});
      values.push_back(arguments[i]);
    }
  }
  parts.data = call("abi.encode", body.packed(event.name, fields, values));
  return parts;
}

void ExternalWriter::write(Writer& out, const External& function, std::vector<bool> is_unused,
                           const BodyWriter& body) {
  Signature signature{.name = function.name,
                      .parameters = variables_of(unit_, function.parameters),
                      .attributes = function.attributes(),
                      .result = function.result
                                    ? std::optional{unit_.variable("", *function.result)}
                                    : std::nullopt,
                      .takes_struct = function.is_wide(),
                      .is_unused = std::move(is_unused)};
  if (function.is_wide()) {
    wide_.push_back(function);
    signature.attributes =
        replace_all(replace_all(signature.attributes, " payable", ""), "external", "private");
  }
  write_function(out, unit_, surroundings_, signature, body);
}

void ExternalWriter::write_fallback(Writer& out) {
  if (wide_.empty()) return;
  const bool is_payable = std::ranges::any_of(
      wide_, [](const External& f) { return f.mutability == Mutability::payable; });
  out.gap();
  out.line(
      "/// Serves the functions that have more parameters than solc can decode onto the stack.");
  const auto fallback = out.block("fallback(bytes calldata) external{} returns (bytes memory)",
                                  is_payable ? " payable" : "");
  for (const External& function : wide_) {
    const auto match =
        out.block("if (msg.sig == bytes4(keccak256({})))", quote(function.signature(unit_.ir())));
    if (is_payable && function.mutability != Mutability::payable)
      out.line("require(msg.value == 0);");
    const std::string type =
        argument_struct(unit_, function.name, variables_of(unit_, function.parameters)).type;
    const std::string invocation =
        fmt::format("{}(abi.decode(msg.data[4:], ({})))", function.name, type);
    out.lines(function.result ? fmt::format("return abi.encode({});", invocation)
                              : invocation + ";\nreturn \"\";");
  }
  out.line("revert();");
}

}  // namespace cambrian::solidity
