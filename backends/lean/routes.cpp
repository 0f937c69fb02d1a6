#include "ir/walk.h"
#include "lean/code.h"
#include "lean/codecs.h"
#include "lean/data.h"
#include "lean/dispatch.h"
#include "lean/entities.h"
#include "lean/terms.h"

namespace cambrian::lean {
namespace {

class RouteWriter {
 public:
  RouteWriter(Writer& out, Model& model, ir::RouteId id)
      : out_(out), model_(model), ir_(model.ir), id_(id), route_(ir_[id]), terms_(model) {}

  void run() {
    model_.write_comment(out_, route_);
    write_header();
    const auto body = out_.indented();
    declare_variables();
    block(route_.body);
    if (!ir::always_exits(route_.body)) write(ir::Return{});
  }

 private:
  /// What the statements change: the state or the frame and, beside a state, the logs.
  struct Variable {
    std::string name;
    Term type;
  };

  void write_header() {
    std::string binders = terms_.binders(route_.parameters);
    const Term state = atom(state_type(model_, route_.owner.value()));
    if (route_.calls_out) {
      own_ = {.name = terms_.claim("f"),
              .type = applied("Frame " + instances_type(model_), {state})};
      terms_.enter({own_.name + ".state", own_.name, own_.name + ".toCtx"});
      binders += fmt::format("{} ({} : {})", calls_binder(model_, true), own_.name, own_.type.text);
    } else {
      own_ = {.name = terms_.claim("s"), .type = state};
      context_ = terms_.claim("c");
      terms_.enter({own_.name, context_, context_});
      binders += fmt::format(" ({} : {}) ({} : Ctx)", own_.name, state.text, context_);
    }
    out_.line("def {}{} :\n    M ({}) := do", model_.names[id_], binders,
              applied("Done", {own_.type, result_type(model_, id_)}).text);
  }

  /// Shadowing is easier to read and to reason about, but it cannot carry a change out of a branch.
  void declare_variables() {
    bool emits = false;
    ir::walk(route_.body, [&](const ir::Stmt& stmt) {
      emits = emits || stmt.as<ir::Emit>() != nullptr || stmt.as<ir::Invoke>() != nullptr;
      is_mutable_ = is_mutable_ || stmt.as<ir::If>() != nullptr;
    });
    if (is_mutable_) declare(own_, atom(own_.name));
    if (!emits || route_.calls_out) return;
    logs_ = {.name = terms_.claim("logs"), .type = applied("List", {atom("Log")})};
    declare(logs_, atom("[]"));
  }

  void declare(const Variable& variable, const Term& value) {
    out_.line("let {}{} : {} := {}", is_mutable_ ? "mut " : "", variable.name, variable.type.text,
              value.text);
  }

  void assign(const Variable& variable, const Term& value) {
    is_mutable_ ? out_.line("{} := {}", variable.name, value.text) : declare(variable, value);
  }

  void set_field(const std::string& field, const Term& value) {
    assign(own_, atom(fmt::format("{{ {} with {} := {} }}", own_.name, field, value.text)));
  }

  /// Runs a computation, and returns the name of its value.
  Term perform(const std::string& wish, const Term& action) {
    Term result = atom(terms_.claim(wish));
    out_.line("let {} ← {}", result.text, action.text);
    return result;
  }

  void block(const ir::Block& statements) {
    for (const ir::Stmt& stmt : statements) {
      std::visit([&](const auto& node) { this->write(node); }, stmt.node);
      if (ir::always_exits(stmt)) return;
    }
  }

  void write(const ir::Bind& n) { out_.lines(terms_.binding(n.local, n.value)); }
  void write(const ir::Fail& n) { out_.line("revert {}", terms_.revert(n.failure).argument()); }

  void write(const ir::Emit& n) {
    const Term logs = compound(fmt::format(
        "{} ++ [{}]", route_.calls_out ? own_.name + ".logs" : logs_.name, terms_.log(n).text));
    route_.calls_out ? set_field("logs", logs) : assign(logs_, logs);
  }

  void write(const ir::Require& n) {
    const std::string condition = terms_.prop(n.condition).argument();
    const std::string data = terms_.revert(n.failure).argument();
    // Arguments that can panic must wait until the condition has failed.
    if (std::ranges::any_of(n.failure.arguments,
                            [&](ir::ExprId id) { return ir_[id].facts.may_fail(); })) {
      out_.line("if ¬{} then revert {}", condition, data);
    } else {
      out_.line("require {} {}", condition, data);
    }
  }

  using Change = std::function<Term(const Term&)>;

  /// `whole`, with what `change` makes of the part at the end of the path.
  Term changed(ir::TypeId type, const Term& whole, std::span<const ir::Selector> path,
               const Change& change) {
    if (path.empty()) return change(whole);
    const auto below = [&](const Term& part) {
      return changed(ir_.type_below(type, path[0]), part, path.subspan(1), change);
    };
    if (const std::size_t field = path[0].field; path[0].kind == ir::Selector::Kind::field) {
      return with_field(model_, type, whole, field, below(field_of(model_, type, whole, field)));
    }
    const Term at = terms_.value(path[0].operand);
    if (path[0].kind == ir::Selector::Kind::index) {
      return applied("Vec.put", {whole, at, below(applied("Vec.item", {whole, at}))});
    }
    need_equality(model_, ir_[type].key);
    return applied(whole.dot("insert").text, {at, below(applied(whole.dot("get").text, {at}))});
  }

  void update(const ir::Place& place, const Change& change) {
    const std::string field = (route_.calls_out ? "state." : "") + model_.names[place.member];
    set_field(field,
              changed(ir_[place.member].type, atom(own_.name).dot(field), place.path, change));
  }

  void write(const ir::Write& n) {
    update(n.place, [&](const Term& old) { return n.value ? terms_.value(*n.value) : old; });
  }

  void write(const ir::Erase& n) {
    need_equality(model_, ir_.type_of(n.key));
    update(n.place,
           [&](const Term& map) { return applied(map.dot("remove").text, {terms_.value(n.key)}); });
  }

  void write(const ir::Push& n) {
    update(n.place,
           [&](const Term& old) { return applied("Vec.push", {old, terms_.value(n.value)}); });
  }

  void write(const ir::If& n) {
    out_.line("if {} then", terms_.prop(n.condition).text);
    const auto branches = out_.indented();
    n.then.empty() ? out_.line("pure ()") : block(n.then);
    if (n.otherwise.empty()) return;
    out_.between("else");
    block(n.otherwise);
  }

  /// A fold over the variables.
  void write(const ir::Loop& n) {
    std::vector<Variable> carried{own_};
    if (!logs_.name.empty()) carried.push_back(logs_);
    const Term all = tuple_of(map_each(carried, [](const Variable& v) { return atom(v.name); }));
    const Term type = product_of(map_each(carried, [](const Variable& v) { return v.type; }));
    const Terms::Source source = terms_.source(n.source, n.round, ir::roots_of(n.body), true);
    const Term before = atom(terms_.claim("before"));
    const Term loop = applied(source.is_range ? "Range.loop" : "Vec.loop", {source.items, all});
    const Term after =
        perform("after", compound(fmt::format("{} fun ({} : {}) {} => do", loop.text, before.text,
                                              type.text, source.binder)));
    {
      const auto body = out_.indented();
      for (std::size_t i = 0; i < carried.size(); ++i) {
        declare(carried[i], component(before, i, carried.size()));
      }
      block(n.body);
      if (!ir::always_exits(n.body)) out_.line("pure {}", all.text);
    }
    for (std::size_t i = 0; i < carried.size(); ++i) {
      assign(carried[i], component(after, i, carried.size()));
    }
  }

  void write(const ir::Return& n) {
    out_.line("return {{ state := {}, result := {}{} }}", own_.name,
              n.value ? terms_.value(*n.value).text : "()",
              logs_.name.empty() ? "" : ", logs := " + logs_.name);
  }

  void write(const ir::Invoke& n) {
    TermList arguments = terms_.values(n.arguments);
    const std::string callee = route(model_, n.route);
    if (route_.calls_out && !ir_[n.route].calls_out) {
      assign(own_, performed(applied(own_.name + ".invoke", {applied(callee, arguments)})));
      return;
    }
    append(arguments, route_.calls_out ? std::array{atom("calls"), atom(own_.name)}
                                       : std::array{atom(own_.name), atom(context_)});
    const Term done = perform("done", applied(callee, arguments));
    assign(own_, done.dot("state"));
    if (!route_.calls_out) assign(logs_, compound(logs_.name + " ++ " + done.dot("logs").text));
  }

  /// The start of a send, a transfer or a deployment.
  std::string outgoing(std::string_view verb) {
    return fmt::format("{}.{} {}", slot(model_, route_.owner.value()), verb, own_.name);
  }

  void write(const ir::Send& n) {
    TermList operands = terms_.values({n.destination, n.value});
    const TermList arguments = terms_.values(n.arguments);
    operands.push_back(applied("calls." + model_.names.handler(n.route), arguments));
    if (ir_[n.route].is_read_only()) operands.push_back(atom("(isStatic := true)"));
    if (model_.extent.compares_call_data) {
      operands.push_back(
          atom(fmt::format("(data := {})", call_data(model_, n.route, arguments).text)));
    }
    const Term sent = perform("sent", applied(outgoing("send"), operands));
    assign(own_, sent.dot("state"));
    if (n.result) out_.line("let {} := {}.result", terms_.declare(*n.result), sent.text);
  }

  void write(const ir::Transfer& n) {
    TermList operands = terms_.values({n.destination, n.value, n.data});
    operands.push_back(atom("calls.transfer"));
    assign(own_, performed(applied(outgoing("transfer"), operands)));
  }

  void write(const ir::Deploy& n) {
    const Term value = terms_.value(n.value);
    const TermList arguments = terms_.values(n.arguments);
    assign(own_,
           performed(applied(outgoing("deploy"),
                             {value, address_of(model_, n.entity, arguments),
                              applied("calls." + model_.names.handler(n.entity), arguments)})));
  }

  Writer& out_;
  Model& model_;
  const ir::Module& ir_;
  ir::RouteId id_;
  const ir::Route& route_;
  Terms terms_;
  Variable own_;
  Variable logs_;
  std::string context_;
  bool is_mutable_ = false;
};

}  // namespace

std::string route(Model& model, ir::RouteId id) {
  return model.define(model.names[id], [&](Writer& out) { RouteWriter(out, model, id).run(); });
}

}  // namespace cambrian::lean
