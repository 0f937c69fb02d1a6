#include "foundry/instances.h"

#include "foundry/support.h"
#include "foundry/values.h"
#include "solidity/spelling.h"

namespace cambrian::foundry {

using solidity::Aspect;
using solidity::Build;
using solidity::call;
using solidity::Spot;

bool may_nest_too_deep(const ir::Module& ir, ir::RouteId route, ir::ExprId target) {
  if (ir.is_instance(target)) return ir[route].may_nest_too_deep;
  return std::ranges::any_of(ir[route].answers, [&](const ir::Answer& answer) {
    return ir[answer.route].may_nest_too_deep;
  });
}

Probe& Instances::probe(ir::EntityId entity) {
  const Build build = instrumented_.contains(entity) ? Build::instrumented : Build::deployed;
  return probes_.try_emplace({entity, build}, unit_, entity, build).first->second;
}

std::optional<Code> Instances::read_by_getter(Body& body, const Spot& spot, const Aspect& aspect) {
  const std::optional<ir::RouteId> getter = ir_[spot.member].getter;
  if (!getter || spot.path.size() < ir_[*getter].parameters.size()) return std::nullopt;
  Code value =
      call_out(body, solidity::own_callee_of(unit_, *getter), spot.instance, spot.operands);
  // What a getter returns holds no collection, so the rest of the path is fields.
  ir::TypeId type = *ir_[*getter].result;
  for (const ir::Selector& selector : std::span{spot.path}.subspan(spot.operands.size())) {
    value = value.dot(solidity::field_name(ir_, type, selector.field));
    type = ir_.type_below(type, selector);
  }
  if (aspect.kind == Aspect::Kind::size) return size_of(ir_, type, value);
  if (aspect.kind != Aspect::Kind::has_variant) return value;
  return comparison(value.dot("tag"), "==", {.text = unit_.tag(type, aspect.variant)});
}

Code Instances::read(Body& body, const Spot& spot, const Aspect& aspect) {
  const std::optional<Code> value = read_by_getter(body, spot, aspect);
  return value ? *value : probe(*ir_[spot.member].owner).read(body, spot, aspect);
}

std::string Instances::block_field(ir::ContextField field) {
  // Under `via_ir`, `block.timestamp` and its kin may keep their values from before a cheatcode.
  if (field == ir::ContextField::chain_id) return "this.currentChainId()";
  return unit_.import(kVmPath, "vm") +
         (field == ir::ContextField::timestamp ? ".getBlockTimestamp()" : ".getBlockNumber()");
}

Code Instances::address_of(Body& body, ir::EntityId entity, const Codes& identity) {
  const std::vector<ir::Local> parameters = solidity::external_predict(ir_, entity).parameters;
  Codes held;
  for (const Code& part : identity) {
    const ir::Local& local = parameters[held.size()];
    held.push_back(part.depth > 1 ? body.declare(unit_.variable(local.name, local.type), part)
                                  : part);
  }
  return named(body, entity, predicted(body, {.text = "factory"}, entity, held), held);
}

Code Instances::named(Body& body, ir::EntityId entity, const Code& address, const Codes& identity) {
  std::vector<ir::Local> parameters = solidity::external_predict(ir_, entity).parameters;
  parameters.insert(parameters.begin(), {.name = "instance", .type = ir::kAddress});
  const std::string key = fmt::format("label {}", index_of(entity));
  const std::string name = unit_.name_for(key, "label" + ir_[entity].name);
  unit_.once(key, [&](Writer& out) {
    solidity::Signature signature = internal_signature(unit_, name, name, parameters, "");
    signature.results = {unit_.variable("", ir::kAddress)};
    write_function(out, unit_, *this, signature, [&](Body& inner, const Codes& given) {
      const Code label =
          shown_list(inner, ir_[entity].name + ".address",
                     {parameters.begin() + 1, parameters.end()}, {given.begin() + 1, given.end()});
      inner.statement(call(unit_.import(kVmPath, "vm") + ".label", {given[0], label}));
      inner.write_return(ir::kAddress, given[0]);
    });
  });
  const Code instance = body.shallow(address, unit_.variable("instance", ir::kAddress));
  return call(name, body.packed(name, parameters, with_first(instance, identity)));
}

Code Instances::query(Body& body, const ir::Expr& query, const Codes& operands) {
  const ir::RouteId route = query.as<ir::Query>()->route;
  const Codes arguments{operands.begin() + 1, operands.end()};
  solidity::Callee callee = solidity::own_callee_of(unit_, route);
  if (may_nest_too_deep(ir_, route, query.operands[0])) {
    const Code reply = body.declare(
        solidity::bytes_named("reply"),
        call(unit_.import(kEffectsPath, "watchedQuery"),
             {operands[0], encode_call(body, callee, arguments), {.text = "factory"}}));
    return body.declare(unit_.variable("result", query.type),
                        normalized(unit_, query.type, decode_reply(unit_, callee.function, reply)));
  }
  if (ir_.is_instance(query.operands[0])) return call_out(body, callee, operands[0], arguments);
  // A call by signature checks for code only after its arguments are evaluated.
  callee.declarer.clear();
  return call_out(body, callee, operands[0], arguments, std::nullopt, solidity::Target::unknown);
}

std::string Instances::decoder(ir::RouteId route) {
  decoded_.insert(route);
  return unit_.name_for(fmt::format("decoder {}", index_of(route)), "decodes_" + ir_[route].name);
}

void Instances::write_functions(Writer& out) {
  for (const ir::RouteId route : decoded_) {
    out.gap();
    write_function(out, unit_, *this,
                   {.name = decoder(route),
                    .parameters = {solidity::bytes_named("reply")},
                    .attributes = "external pure"},
                   [&](Body& body, const Codes& reply) {
                     const solidity::External function = solidity::external_route(ir_, route);
                     body.ignore(body.declare(unit_.variable("result", *function.result),
                                              decode_reply(unit_, function, reply[0])));
                   });
  }
  for (auto& [key, probe] : probes_) probe.write_readers(out);
}

void Instances::write_probes(Writer& out) {
  for (auto& [key, probe] : probes_) probe.write_contract(out);
}

}  // namespace cambrian::foundry
