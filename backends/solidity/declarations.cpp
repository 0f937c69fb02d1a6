#include "solidity/declarations.h"

#include "ir/public_names.h"
#include "solidity/abi.h"
#include "solidity/functions.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::public_name;

void write_signal(Writer& out, Unit& unit, const ir::Signal& declared) {
  NameScope names(&unit.top_level());
  const auto fields = map_each(declared.fields, [&](const ir::Field& field) {
    return fmt::format("{}{} {}", unit.type(field.type), field.indexed ? " indexed" : "",
                       names.claim(public_name(field.name)));
  });
  write_comment(out, unit, declared);
  out.lines(
      fit(fmt::format("{} {}", declared.is_event ? "event" : "error", public_name(declared.name)),
          fields, ";"));
}

}  // namespace

void write_declarations(Writer& out, Unit& unit, std::optional<ir::EntityId> owner) {
  const ir::Module& ir = unit.ir();
  for (const ir::DataId id : owner ? ir[*owner].data : ir.data.ids()) {
    if (ir[id].owner != owner) continue;
    out.gap();
    write_comment(out, unit, ir[id]);
    unit.write_type(out, ir[id].type, public_name(ir[id].name), ir[id].name + "_Tag");
  }
  out.gap();
  for (const ir::SignalId id : owner ? ir[*owner].signals : ir.signals.ids()) {
    if (ir[id].owner == owner) write_signal(out, unit, ir[id]);
  }
  out.gap();
}

void reserve_public_names(Unit& unit, ir::EntityId id) {
  const ir::Module& ir = unit.ir();
  const auto reserve_all = [&](const auto& ids) {
    for (const auto one : ids) unit.reserve(public_name(ir[one].name));
  };
  reserve_all(ir[id].data);
  reserve_all(ir[id].signals);
  reserve_all(ir[id].routes);
  reserve_all(ir[id].getters);
  for (const ir::DataId data : ir[id].data) {
    if (ir[ir[data].type].has_tag()) unit.reserve(ir[data].name + "_Tag");
  }
}

void write_interface(Writer& out, Unit& unit, ir::EntityId id) {
  const ir::Module& ir = unit.ir();
  const auto name = unit.program().interfaces.find(id);
  if (name == unit.program().interfaces.end()) return;
  {
    const auto block = out.block("interface {}", name->second);
    for (const ir::RouteId route : ir[id].routes)
      out.lines(prototype(unit, external_route(ir, route)));
    // The contract's own ABI lacks these.
    for (const ir::RouteId route : ir[id].getters) {
      const External getter = external_route(ir, route);
      if (getter.is_wide(ir)) out.lines(prototype(unit, getter));
    }
  }
  out.gap();
}

Handover identity_handover(const ir::Module& ir, ir::EntityId id) {
  std::vector<ir::TypeId> types = external_predict(ir, id).parameter_types();
  types.push_back(ir::kAddress);
  if (solc_can_decode(ir, types)) return Handover::separate;
  const bool are_words =
      std::ranges::all_of(types, [&](ir::TypeId type) { return ir[type].is_word(); });
  return are_words ? Handover::joined : Handover::encoded;
}

bool is_plain_constant(const ir::Module& ir, ir::ExprId value) {
  const ir::Expr& e = ir[value];
  return e.as<ir::Text>() != nullptr ||
         (e.as<ir::Literal>() != nullptr && (ir[e.type].is_word() || ir[e.type].is_text()));
}

std::string constant_text(Unit& unit, ir::ExprId value) {
  Surroundings nothing;
  return Body(unit, nothing, false).expr(value).text;
}

std::string file_constant(Unit& unit, ir::ConstantId id) {
  const ir::Constant& constant = unit.ir()[id];
  const bool is_plain = is_plain_constant(unit.ir(), constant.value);
  const std::string key = fmt::format("constant {}", index_of(id));
  const std::string name = unit.name_for(key, constant.name);
  unit.once(key, [&](Writer& out) {
    if (is_plain) {
      out.line("{} constant {} = {};", unit.type(constant.type), name,
               constant_text(unit, constant.value));
      return;
    }
    Surroundings nothing;
    write_function(
        out, unit, nothing,
        {.name = name, .attributes = "pure", .results = {unit.variable("", constant.type)}},
        [&](Body& body, const Codes& /*none*/) {
          body.expect_reads({constant.value});
          body.write_return(constant.value);
        });
  });
  return is_plain ? name : name + "()";
}

void write_comment(Writer& out, const Unit& unit, const ir::Declaration& declaration) {
  if (declaration.span == Span{}) return;
  for (const std::string_view line : unit.sources().comment_above(declaration.span)) {
    out.lines(trim(fmt::format("/// {}", comment(line))));
  }
}

}  // namespace cambrian::solidity
