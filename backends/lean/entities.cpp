#include "lean/entities.h"

#include "ir/world.h"
#include "lean/codecs.h"
#include "lean/data.h"
#include "lean/dispatch.h"
#include "lean/terms.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

struct Parameters {
  std::string binders;
  TermList names;
};

/// The first `count` parameters of a deployment.
Parameters parameters_of(Model& model, Terms& terms, ir::EntityId id, std::size_t count) {
  Parameters result;
  const std::vector<ir::Local> all = model.ir.deployment_parameters(id);
  for (const ir::Local& parameter : std::span{all}.first(count)) {
    result.names.push_back(atom(terms.claim(parameter.name)));
    result.binders +=
        fmt::format(" ({} : {})", result.names.back().text, type_term(model, parameter.type).text);
  }
  return result;
}

bool creation_calls_out(const ir::Module& ir, ir::EntityId id) {
  const std::optional<ir::RouteId> init = ir[id].init;
  return init && ir[*init].calls_out;
}

void write_address(Writer& out, Model& model, ir::EntityId id) {
  const ir::Entity& entity = model.ir[id];
  const Word seed = ir::address_seed(entity.name);
  Terms terms(model);
  Parameters identity = parameters_of(model, terms, id, entity.identity.size());
  out.line("def {}.address{} : Address :=", model.names[id], identity.binders);
  if (entity.identity.empty()) {
    out.line("  0x{}", ir::instance_address(seed, {}).hex());
    return;
  }
  for (std::size_t i = 0; i < identity.names.size(); ++i) {
    const ir::TypeId type = model.ir[entity.identity[i]].type;
    Term& part = identity.names[i];
    need_number(model, type);
    if (!model.ir[type].is_word()) part = applied("keccak", {encoded(model, {type}, {part})});
    part = applied("word", {part});
  }
  out.line("  Address.ofInstance 0x{} {}", seed.hex(), list_of(identity.names).text);
}

void write_creation(Writer& out, Model& model, ir::EntityId id) {
  const ir::Module& ir = model.ir;
  const ir::Entity& entity = ir[id];
  Terms terms(model);
  const Parameters parameters =
      parameters_of(model, terms, id, ir.deployment_parameters(id).size());
  const std::string home = slot(model, id);
  auto next = parameters.names.begin();
  const auto fields = map_each(entity.members, [&](ir::MemberId member) {
    const ir::Member& declared = ir[member];
    Term value =
        declared.initial ? terms.value(*declared.initial) : literal(model, declared.type, 0);
    if (declared.is_identity) value = *next++;
    return fmt::format("{} := {}", model.names[member], value.text);
  });
  const Term init = entity.init ? entry(model, *entity.init, {next, parameters.names.end()})
                                : atom(home + ".withoutInit");
  out.line("def {}.create{}{} : Entry Instances Address :=", model.names[id], parameters.binders,
           calls_binder(model, creation_calls_out(ir, id)));
  out.line("  {}{}.create", ir.deployments_accept_value ? "" : "Entry.nonpayable <| ", home);
  out.line("    {{ {} }}", join(fields, "\n      "));
  out.line("    {}{}", init.argument(), next == parameters.names.end() ? "" : " (hasCode := true)");
}

}  // namespace

std::string state_type(Model& model, ir::EntityId id) {
  return model.define(model.names[id], [&](Writer& out) {
    model.write_comment(out, model.ir[id]);
    write_structure(out, model.names[id], map_each(model.ir[id].members, [&](ir::MemberId member) {
                      return std::pair{model.names[member],
                                       type_term(model, model.ir[member].type)};
                    }));
  });
}

std::string instances_type(Model& model) {
  return model.define("Instances", [&](Writer& out) {
    write_structure(out, "Instances", map_each(model.extent.entities, [&](ir::EntityId id) {
                      const Term state = atom(state_type(model, id));
                      const bool is_single = model.ir[id].identity.empty();
                      return std::pair{model.names.holder(id),
                                       is_single ? state : applied("Map Address", {state})};
                    }));
  });
}

std::string slot(Model& model, ir::EntityId id) {
  return model.define(model.names[id] + ".slot", [&](Writer& out) {
    const std::string& holder = model.names.holder(id);
    out.line("def {0}.slot : Slot {1} {0} where", state_type(model, id), instances_type(model));
    const auto fields = out.indented();
    out.line("code := {}", index_of(id) + 1);
    if (model.ir[id].identity.empty()) {
      out.line("get all _ := all.{0}\nset all _ s := {{ all with {0} := s }}", holder);
    } else {
      out.line(
          "get all a := all.{0}.get a\nset all a s := {{ all with {0} := all.{0}.insert a s }}",
          holder);
    }
  });
}

std::string creation(Model& model, ir::EntityId id) {
  return model.define(model.names[id] + ".create",
                      [&](Writer& out) { write_creation(out, model, id); });
}

Term address_of(Model& model, ir::EntityId id, TermList arguments) {
  arguments.resize(model.ir[id].identity.size());
  return applied(model.define(model.names[id] + ".address",
                              [&](Writer& out) { write_address(out, model, id); }),
                 arguments);
}

Term deployment(Model& model, ir::EntityId id, TermList arguments) {
  if (creation_calls_out(model.ir, id)) arguments.push_back(atom("calls"));
  return applied(creation(model, id), arguments);
}

}  // namespace cambrian::lean
