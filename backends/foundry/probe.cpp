#include "foundry/probe.h"

#include "solidity/dispatch.h"
#include "solidity/storage.h"

namespace cambrian::foundry {
namespace {

using solidity::Aspect;
using solidity::call;
using solidity::External;
using solidity::Spot;

std::vector<ir::Local> with_instance(std::vector<ir::Local> parameters) {
  parameters.insert(parameters.begin(), {.name = "instance", .type = ir::kAddress});
  return parameters;
}

}  // namespace

Probe::Probe(solidity::Unit& unit, ir::EntityId entity, solidity::Build build)
    : unit_(unit),
      ir_(unit.ir()),
      entity_(entity),
      build_(build),
      name_(unit.claim(ir_[entity].name +
                       (build == solidity::Build::deployed ? "Probe" : "InstrumentedProbe"))) {}

solidity::Callee Probe::callee(const External& function) const {
  return {.function = function, .declarer = function.is_wide(ir_) ? "" : name_};
}

Probe::Accessor Probe::accessor_for(const Spot& spot, const Aspect& aspect) {
  External function{.name = ir_[spot.member].name, .mutability = ir::Mutability::view};
  ir::TypeId type = ir_[spot.member].type;
  for (const ir::Selector& selector : spot.path) {
    if (selector.kind == ir::Selector::Kind::field) {
      function.name += '_' + ir_[type].fields[selector.field].name;
    } else {
      function.name += "_at";
      function.parameters.push_back(ir_.is_map(type) ? ir::Local{"key", ir_[type].key}
                                                     : ir::Local{"index", ir::kU256});
    }
    type = ir_.type_below(type, selector);
  }
  function.result = aspect.kind == Aspect::Kind::value ? type : ir::kBool;
  if (aspect.kind == Aspect::Kind::size) {
    function.name += "_size";
    function.result = ir::kU256;
  } else if (aspect.kind == Aspect::Kind::has_key) {
    function.name += "_has";
    function.parameters.push_back({.name = "key", .type = ir_[type].key});
  } else if (aspect.kind == Aspect::Kind::has_variant) {
    function.name += "_is_" + ir_[type].variants[aspect.variant].name;
  }
  const std::string reader = unit_.claim("read_" + function.name);
  function.name = unit_.claim("get_" + function.name);
  return {.spot = spot, .aspect = aspect, .function = std::move(function), .reader = reader};
}

Code Probe::read(Body& body, const Spot& spot, const Aspect& aspect) {
  std::string key = fmt::format("{} {}", index_of(aspect.kind), aspect.variant);
  for (const std::size_t step : solidity::Region::of(ir_, spot.member, spot.path).path)
    key += fmt::format(" {}", step);
  if (!accessors_.contains(key)) accessors_.emplace(key, accessor_for(spot, aspect));
  const Accessor& accessor = accessors_.at(key);
  Codes arguments = with_first(spot.instance, spot.operands);
  if (aspect.kind == Aspect::Kind::has_key) arguments.push_back(aspect.operand);
  return call(accessor.reader,
              body.packed(accessor.reader, with_instance(accessor.function.parameters), arguments));
}

Code Probe::enter(Body& body, const Code& instance) {
  return body.declare(
      solidity::bytes_named("code"),
      call("swapCode", {instance, {.text = fmt::format("type({}).runtimeCode", name_)}}));
}

void Probe::leave(Body& body, const Code& instance, const Code& own_code) {
  body.statement(call("swapCode", {instance, own_code}));
}

External Probe::setter(ir::MemberId member) {
  return {
      .name = unit_.name_for(fmt::format("setter {}", index_of(member)), "set_" + ir_[member].name),
      .parameters = {{.name = "value", .type = ir_[member].type}}};
}

void Probe::pin(Body& body, const Code& instance, ir::MemberId member, const Code& value) {
  pinned_.insert(member);
  body.statement(call_out(body, callee(setter(member)), instance, {value}));
}

void Probe::write_readers(Writer& out) {
  solidity::Surroundings nothing;
  for (const auto& [key, accessor] : accessors_) {
    const External& function = accessor.function;
    solidity::Signature signature = internal_signature(
        unit_, accessor.reader, accessor.reader, with_instance(function.parameters), "private");
    signature.results = function.results(unit_);
    out.gap();
    write_function(out, unit_, nothing, signature, [&](Body& body, const Codes& given) {
      const Code own_code = enter(body, given[0]);
      const Code reply =
          call_out(body, callee(function), given[0], {given.begin() + 1, given.end()});
      const Code value = body.declare(unit_.variable("value", *function.result), reply);
      leave(body, given[0], own_code);
      body.write_return(*function.result, value);
    });
  }
}

void Probe::write_contract(Writer& out) {
  solidity::Storage storage(unit_, entity_, build_, true);
  solidity::Surroundings nothing;
  solidity::Dispatch dispatch(unit_, nothing);
  out.gap();
  out.line("/// Has the storage of {}, and takes its place for a moment to set or read state.",
           ir_[entity_].name);
  const auto contract = out.block("contract {}", name_);
  storage.declare(out);
  for (const ir::MemberId member : pinned_) {
    out.gap();
    // A map whose keys are not tracked is pinned only while it is empty.
    dispatch.write(out, setter(member), {}, [&](Body& body, const Codes& value) {
      storage.can_overwrite(member) ? storage.write(body, {.member = member}, value[0])
                                    : storage.fill(body, {.member = member}, value[0]);
    });
  }
  for (const auto& entry : accessors_) {
    Accessor accessor = entry.second;
    out.gap();
    dispatch.write(out, accessor.function, {}, [&](Body& body, const Codes& given) {
      accessor.spot.operands = given;
      if (!given.empty()) accessor.aspect.operand = given.back();
      body.write_return(*accessor.function.result, storage.read(accessor.spot, accessor.aspect));
    });
  }
  dispatch.write_fallback(out, {}, false);
}

}  // namespace cambrian::foundry
