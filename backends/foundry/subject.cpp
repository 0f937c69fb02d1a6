#include "foundry/subject.h"

#include "foundry/harness.h"
#include "ir/public_names.h"
#include "solidity/abi.h"
#include "solidity/helpers.h"

namespace cambrian::foundry {

using solidity::Body;
using solidity::call;
using solidity::Code;

std::string Subject::accessor(std::string_view verb, ir::MemberId member) {
  return unit_.name_for(fmt::format("{} the member {}", verb, ir_[member].name),
                        fmt::format("{}_{}", verb, ir_[member].name));
}

Code Subject::read(ir::MemberId member, const Codes& keys) {
  ir::TypeId type = ir_[member].type;
  if (!ir_.is_map(ir_.type_below(type, keys.size()))) {
    return call(
        fmt::format("{}(subject).{}", unit_.entity(entity_), ir::public_name(ir_[member].name)),
        keys);
  }
  read_whole_.insert(member);
  Code map = call(accessor("read", member), {});
  for (const Code& key : keys) {
    map = call(solidity::map_helper(unit_, ir::Op::map_get, type), {map, key});
    type = ir_[type].value;
  }
  return map;
}

std::string Subject::block_field(ir::ContextField field) {
  // Under `via_ir`, `block.timestamp` and its kin may keep their values from before a cheatcode.
  if (field == ir::ContextField::chain_id) return "this.currentChainId()";
  return unit_.import(kVmPath, "vm") +
         (field == ir::ContextField::timestamp ? ".getBlockTimestamp()" : ".getBlockNumber()");
}

std::string Subject::constant(ir::ConstantId id) {
  const ir::Constant& declared = ir_[id];
  const std::string key = "the constant " + declared.name;
  std::string name = unit_.name_for(key, declared.name);
  unit_.once(key, [&](Writer& out) {
    out.line("{} constant {} = {};", unit_.type(declared.type), name,
             unit_.literal(declared.type, declared.value));
  });
  return name;
}

Code Subject::query(Body& body, ir::RouteId route, const Codes& arguments) {
  const solidity::External function = solidity::external_route(ir_, route);
  if (arguments.size() <= Body::kMostArguments) {
    return call(fmt::format("{}(subject).{}", unit_.entity(entity_), function.name), arguments);
  }
  const Code reply = call("query", {encode_call(body, unit_.entity(entity_), function, arguments)});
  return {.text = fmt::format("abi.decode({}, ({}))", reply.text,
                              unit_.type(function.result.value_or(ir::kBool))),
          .depth = reply.depth};
}

std::string Subject::probe_code() { return fmt::format("type({}).runtimeCode", probe_name()); }

/// solc runs out of stack when it decodes a map of three levels or more in one piece.
bool Subject::travels_packed(ir::MemberId member) const {
  return ir_.map_levels(ir_[member].type) >= 3;
}

solidity::Variable Subject::in_transit(std::string name, ir::MemberId member) {
  if (!travels_packed(member)) return unit_.variable(std::move(name), ir_[member].type);
  return {.name = std::move(name), .type = "bytes", .in_memory = true};
}

Code Subject::sent(ir::MemberId member, const Code& value) {
  if (!travels_packed(member)) return value;
  return call(solidity::packing_helper(unit_, ir_[member].type), {value});
}

Code Subject::received(ir::MemberId member, const Code& value) {
  if (!travels_packed(member)) return value;
  return call(solidity::unpacking_helper(unit_, ir_[member].type), {value});
}

Code Subject::pin(ir::MemberId member, const Code& value) {
  pinned_.insert(member);
  return call(fmt::format("{}(subject).{}", probe_name(), accessor("set", member)),
              {sent(member, value)});
}

void Subject::write_readers(Writer& out) {
  for (const ir::MemberId member : read_whole_) {
    out.gap();
    const auto function = out.block("function {}() private returns ({} memory map)",
                                    accessor("read", member), unit_.type(ir_[member].type));
    out.line("bytes memory code = swapCode({});", probe_code());
    const Code reply =
        call(fmt::format("{}(subject).{}", probe_name(), accessor("get", member)), {});
    out.line("map = {};", received(member, reply).text);
    out.line("swapCode(code);");
  }
}

void Subject::write_probe(Writer& out) {
  if (pinned_.empty() && read_whole_.empty()) return;
  solidity::Storage storage(unit_, entity_, solidity::Build::probe);
  solidity::Surroundings nothing;
  out.gap();
  out.line("/// Has the storage of {}, and takes its place for a moment to set or read state.",
           ir_[entity_].name);
  const auto contract = out.block("contract {}", probe_name());
  Body constants(unit_, nothing, false);
  storage.declare(out, constants);
  for (const ir::MemberId member : pinned_) {
    out.gap();
    write_function(out, unit_, nothing,
                   {.name = accessor("set", member),
                    .parameters = {in_transit("value", member)},
                    .attributes = "external"},
                   [&](Body& body, const Codes& value) {
                     storage.write(body, member, {}, received(member, value[0]));
                   });
  }
  for (const ir::MemberId member : read_whole_) {
    out.gap();
    write_function(out, unit_, nothing,
                   {.name = accessor("get", member),
                    .attributes = "external view",
                    .result = in_transit("", member)},
                   [&](Body& body, const Codes&) {
                     body.out().line("return {};", sent(member, storage.read(member, {})).text);
                   });
  }
  out.gap();
  out.lines(storage.helpers());
}

}  // namespace cambrian::foundry
