#include "lean/code.h"

#include "lean/data.h"
#include "lean/entities.h"
#include "lean/terms.h"

namespace cambrian::lean {

std::string constant(Model& model, ir::ConstantId id) {
  return model.define(model.names[id], [&](Writer& out) {
    const ir::Constant& declared = model.ir[id];
    model.write_comment(out, declared);
    out.line("def {} : {} := {}", model.names[id], type_term(model, declared.type).text,
             Terms(model).value(declared.value).text);
  });
}

std::string function(Model& model, ir::FunctionId id) {
  return model.define(model.names[id], [&](Writer& out) {
    const ir::Function& declared = model.ir[id];
    Terms terms(model);
    std::string binders = terms.binders(declared.parameters);
    if (declared.owner) {
      const std::string state = terms.claim("s");
      const std::string context = terms.claim("c");
      terms.enter({.state = state, .context = context, .ctx = context});
      binders +=
          fmt::format(" ({} : {}) ({} : Ctx)", state, state_type(model, *declared.owner), context);
    }
    const bool may_fail = model.ir[declared.body].facts.may_fail();
    const Term result = type_term(model, declared.result);
    model.write_comment(out, declared);
    out.line("def {}{} : {} :={}", model.names[id], binders,
             may_fail ? applied("M", {result}).text : result.text, may_fail ? " do" : "");
    const auto body = out.indented();
    terms.write_result(out, declared.body, may_fail);
  });
}

void define_program(Model& model) {
  const ir::Module& ir = model.ir;
  for (const ir::DataId id : ir.data.ids()) type_term(model, ir[id].type);
  for (const ir::ConstantId id : ir.constants.ids()) constant(model, id);
  for (const ir::FunctionId id : ir.functions.ids()) {
    if (!ir[id].owner) function(model, id);
  }
  for (const ir::EntityId entity : ir.own_entities()) {
    state_type(model, entity);
    for (const ir::RouteId id : ir[entity].written_routes) route(model, id);
  }
  for (const ir::EntityId entity : ir.own_entities()) creation(model, entity);
}

}  // namespace cambrian::lean
