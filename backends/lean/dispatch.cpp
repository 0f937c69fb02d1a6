#include "lean/dispatch.h"

#include "ir/abi.h"
#include "ir/walk.h"
#include "lean/code.h"
#include "lean/codecs.h"
#include "lean/data.h"
#include "lean/entities.h"
#include "lean/terms.h"

namespace cambrian::lean {
namespace {

using ir::RouteId;
using Role = ir::Route::Role;

Term entry_type(Model& model, const Term& result) {
  return applied("Entry " + instances_type(model), {result});
}

/// What the routes of the model send, transfer and deploy.
struct Outgoing {
  Set<RouteId> sends;
  Set<ir::EntityId> deployments;
  bool transfers = false;
  bool transfers_data = false;

  explicit Outgoing(const Model& model) {
    for (const RouteId id : model.extent.routes) {
      ir::walk(model.ir[id].body, [&](const ir::Stmt& stmt) {
        if (const auto* const send = stmt.as<ir::Send>()) sends.insert(send->route);
        if (const auto* const deploy = stmt.as<ir::Deploy>()) deployments.insert(deploy->entity);
        if (const auto* const transfer = stmt.as<ir::Transfer>()) {
          transfers = true;
          transfers_data |= !model.ir[transfer->data].is_zero();
        }
      });
    }
  }
};

/// One field of `Calls`.
struct Handler {
  std::string name;
  std::vector<ir::TypeId> parameters;
  Term result;
  std::function<Term(const TermList&)> entry;
};

std::vector<ir::Answer> answers_of(const Model& model, RouteId id) {
  std::vector<ir::Answer> answers = model.ir[id].answers;
  std::erase_if(answers,
                [&](const ir::Answer& one) { return !model.extent.routes.contains(one.route); });
  return answers;
}

bool any_answer_calls_out(const Model& model, RouteId id) {
  return std::ranges::any_of(answers_of(model, id),
                             [&](const ir::Answer& one) { return model.ir[one.route].calls_out; });
}

/// An `Entry` that decodes the arguments from `data`, and encodes the result.
Term raw_entry(Model& model, RouteId id, const Term& data) {
  const std::vector<ir::TypeId> types = model.ir.types_of(model.ir[id].parameters);
  const Term arguments = atom(Terms(model).claim("arguments"));
  const Term body = entry(model, id, components(arguments, types.size()));
  return applied("Entry.raw", {abi_fields(model, types), reply_fields(model, id), data,
                               compound(fmt::format("fun {} => {}", arguments.text, body.text))});
}

Term answer_entry(Model& model, RouteId asked, const ir::Answer& answer,
                  const TermList& arguments) {
  const ir::Module& ir = model.ir;
  if (answer.is_direct) {
    const Term direct = entry(model, answer.route, arguments);
    return ir[answer.route].result && !ir[asked].result ? direct.dot("dropResult") : direct;
  }
  const bool reads_data = !ir[answer.route].parameters.empty();
  const Term data =
      reads_data ? encoded(model, ir.types_of(ir[asked].parameters), arguments) : atom("[]");
  return applied("Entry.expecting",
                 {reply_fields(model, asked), raw_entry(model, answer.route, data)});
}

/// The `Entry` of whatever answers the route's selector at the destination.
Term dispatched(Model& model, RouteId id, TermList arguments) {
  const bool calls_out = any_answer_calls_out(model, id);
  const std::string name = model.names[id] + ".dispatch";
  model.define(name, [&](Writer& out) {
    const std::vector<ir::LocalId>& parameters = model.ir[id].parameters;
    Terms terms(model);
    const std::string binders = terms.binders(parameters);
    const std::string code = terms.claim("code");
    out.line("def {}{}{} : {} :=", name, binders, calls_binder(model, calls_out),
             entry_type(model, result_type(model, id)).text);
    out.line("  Entry.byCode fun {} =>", code);
    for (const ir::Answer& answer : answers_of(model, id)) {
      out.line("    if {} = {}.code then {} else", code,
               slot(model, model.ir[answer.route].owner.value()),
               answer_entry(model, id, answer, terms.names_of(parameters)).text);
    }
    out.line("    Entry.unanswered");
  });
  if (calls_out) arguments.push_back(atom("calls"));
  return applied(name, arguments);
}

/// What an instance of the entity makes of raw data.
void write_raw_dispatch(Writer& out, Model& model, const ir::Entity& entity, bool has_data,
                        const std::string& data) {
  const auto is_known = [&](RouteId id) { return model.extent.routes.contains(id); };
  if (entity.receive && is_known(*entity.receive)) {
    out.line("if {} = [] then {} else", data, entry(model, *entity.receive, {}).text);
  }
  for (const std::vector<RouteId>* const routes : {&entity.routes, &entity.getters}) {
    for (const RouteId id : *routes) {
      if (!has_data || !is_known(id)) continue;
      out.line("if {}.take 4 = {} then\n  {}\nelse", data, call_data(model, id, {}).text,
               raw_entry(model, id, applied(data + ".drop", {atom("4")})).dot("dropResult").text);
    }
  }
  const bool falls_back = entity.fallback && is_known(*entity.fallback);
  out.lines(falls_back ? entry(model, *entity.fallback, {}).text : "Entry.unanswered");
}

Term transfer_entry(Model& model, bool has_data, const Term& argument) {
  const std::string name = model.define("Calls.transfer.dispatch", [&](Writer& out) {
    Terms terms(model);
    const std::string data = terms.claim("data");
    const std::string code = terms.claim("code");
    out.line("def Calls.transfer.dispatch ({} : Bytes) (calls : Calls) : Entry Instances Unit :=",
             data);
    const auto body = out.indented();
    out.line("Entry.byCode fun {} =>", code);
    const auto choices = out.indented();
    out.line("if {} = 0 then Entry.plainAccount {} else", code, data);
    for (const ir::EntityId id : model.extent.entities) {
      out.line("if {} = {}.code then", code, slot(model, id));
      const auto choice = out.indented();
      write_raw_dispatch(out, model, model.ir[id], has_data, data);
      out.between("else");
    }
    out.line("Entry.unanswered");
  });
  return applied(name, {argument, atom("calls")});
}

std::vector<Handler> handlers_of(Model& model) {
  const ir::Module& ir = model.ir;
  const Outgoing outgoing(model);
  std::vector<Handler> handlers = map_each(outgoing.sends, [&](RouteId id) {
    return Handler{model.names.handler(id), ir.types_of(ir[id].parameters), result_type(model, id),
                   [&model, id](const TermList& given) { return dispatched(model, id, given); }};
  });
  for (const ir::EntityId id : outgoing.deployments) {
    const auto type_of = [](const ir::Local& parameter) { return parameter.type; };
    handlers.push_back(
        {model.names.handler(id), map_each(ir.deployment_parameters(id), type_of), atom("Address"),
         [&model, id](const TermList& given) { return deployment(model, id, given); }});
  }
  if (outgoing.transfers) {
    handlers.push_back({"transfer",
                        {ir::kBytes},
                        atom("Unit"),
                        [&model, has_data = outgoing.transfers_data](const TermList& given) {
                          return transfer_entry(model, has_data, given[0]);
                        }});
  }
  return handlers;
}

void write_calls_type(Writer& out, Model& model) {
  out.line("structure Calls where");
  for (const Handler& handler : handlers_of(model)) {
    std::string arrows;
    for (const ir::TypeId type : handler.parameters) arrows += type_term(model, type).text + " → ";
    out.line("  {} : {}{}", handler.name, arrows, entry_type(model, handler.result).text);
  }
}

/// Ties the knot: each level of handlers makes its own calls through the level below.
void write_calls(Writer& out, Model& model) {
  const std::string binder = calls_binder(model, true);
  const std::vector<Handler> handlers = handlers_of(model);
  for (const bool is_bottom : {false, true}) {
    out.line("def Calls.{} : Calls where", is_bottom ? "bottom" : "level" + binder);
    for (const Handler& handler : handlers) {
      Terms terms(model);
      const TermList parameters = map_each(
          handler.parameters, [&](ir::TypeId) { return atom(is_bottom ? "_" : terms.claim("x")); });
      out.line("  {} := {}", applied(handler.name, parameters).text,
               is_bottom ? "Entry.tooDeep" : handler.entry(parameters).text);
    }
    out.gap();
  }
  out.line("def calls : Calls := nest Calls.level Calls.bottom deepestCall");
}

void need_calls(Model& model) {
  model.define("calls", [&](Writer& out) { write_calls(out, model); });
}

}  // namespace

std::string calls_binder(Model& model, bool is_needed) {
  if (!is_needed) return "";
  model.define("Calls", [&](Writer& out) { write_calls_type(out, model); });
  return " (calls : Calls)";
}

Term entry(Model& model, RouteId id, TermList arguments) {
  const ir::Route& declared = model.ir[id];
  const std::string name = model.names[id] + ".entry";
  model.define(name, [&](Writer& out) {
    Terms terms(model);
    const std::string binders = terms.binders(declared.parameters);
    TermList given = terms.names_of(declared.parameters);
    if (declared.calls_out) given.push_back(atom("calls"));
    Term body =
        applied(slot(model, declared.owner.value()) + (declared.calls_out ? ".enter" : ".run"),
                {applied(route(model, id), given)});
    // An init route takes the value of its deployment, payable or not.
    if (declared.mutability != ir::Mutability::payable && declared.role != Role::init) {
      body = applied("Entry.nonpayable", {body});
    }
    out.line("def {}{}{} : {} :=\n  {}", name, binders, calls_binder(model, declared.calls_out),
             entry_type(model, result_type(model, id)).text, body.text);
  });
  if (declared.calls_out) arguments.push_back(atom("calls"));
  return applied(name, arguments);
}

Term test_entry(Model& model, RouteId id, ir::ExprId destination, const TermList& arguments) {
  const bool is_known = model.ir.is_instance(destination);
  if (is_known ? model.ir[id].calls_out : any_answer_calls_out(model, id)) need_calls(model);
  return is_known ? entry(model, id, arguments) : dispatched(model, id, arguments);
}

Term test_deployment(Model& model, ir::EntityId id, const TermList& arguments) {
  const std::optional<RouteId> init = model.ir[id].init;
  if (init && model.ir[*init].calls_out) need_calls(model);
  return deployment(model, id, arguments);
}

}  // namespace cambrian::lean
