#include "lean/routes.h"

#include "ir/walk.h"
#include "lean/terms.h"

namespace cambrian::lean {
namespace {

class RouteWriter {
 public:
  RouteWriter(Writer& out, const ir::Module& ir, const Names& names)
      : out_(out), ir_(ir), names_(names), terms_(ir, names) {}

  void run(ir::EntityId entity, ir::RouteId id) {
    const ir::Route& route = ir_[id];
    const std::string binders = terms_.binders(route.parameters);
    entity_ = names_[entity];
    state_ = terms_.claim("s");
    const std::string context = terms_.claim("c");
    terms_.enter(state_, context);
    out_.line("def {0}{1} ({2} : {3}) ({4} : Ctx) :\n    M (Done {3} {5}) := do", names_[id],
              binders, state_, names_[entity], context,
              route.result ? names_.type(*route.result) : "Unit");
    const auto body = out_.indented();
    // An init route takes the value of its deployment, payable or not.
    if (route.mutability != ir::Mutability::payable && ir_[entity].init != id)
      out_.line("nonpayable {}", context);
    declare_variables(route.body);
    block(route.body);
    if (!ir::always_exits(route.body)) write(ir::Return{});
  }

 private:
  /// Shadowing is easier to read and to reason about, but it cannot carry a change out of a branch.
  void declare_variables(const ir::Block& body) {
    bool emits = false;
    ir::walk(body, [&](const ir::Stmt& stmt) {
      emits = emits || stmt.as<ir::Emit>() != nullptr;
      is_mutable_ = is_mutable_ || stmt.as<ir::If>() != nullptr;
    });
    if (is_mutable_) out_.line("let mut {0} := {0}", state_);
    if (!emits) return;
    logs_ = terms_.claim("logs");
    out_.line("let {}{} : List Log := []", is_mutable_ ? "mut " : "", logs_);
  }

  void assign(const std::string& variable, std::string_view type, const std::string& value) {
    out_.line("{} := {}", is_mutable_ ? variable : fmt::format("let {} : {}", variable, type),
              value);
  }

  void block(const ir::Block& statements) {
    for (const ir::Stmt& stmt : statements)
      std::visit([&](const auto& node) { this->write(node); }, stmt.node);
  }

  void write(const ir::Bind& n) { out_.lines(terms_.binding(n.local, n.value)); }
  void write(const ir::Fail& n) { out_.line("revert {}", revert_term(ir_, terms_, n.failure)); }
  void write(const ir::Emit& n) {
    assign(logs_, "List Log", fmt::format("{} ++ [{}]", logs_, log_term(ir_, terms_, n)));
  }

  void write(const ir::Require& n) {
    const std::string condition = terms_.prop(n.condition).argument();
    const std::string data = revert_term(ir_, terms_, n.failure);
    // Arguments that can panic must wait until the condition has failed.
    if (std::ranges::any_of(n.failure.arguments,
                            [&](ir::ExprId id) { return ir_[id].facts.may_fail(); })) {
      out_.line("if ¬{} then revert {}", condition, data);
    } else {
      out_.line("require {} {}", condition, data);
    }
  }

  /// Stores what `change` makes of the value at the place.
  void update(const ir::Place& place, const std::function<Term(const Term&)>& change) {
    const std::function<Term(const Term&, std::size_t)> changed = [&](const Term& current,
                                                                      std::size_t level) {
      if (level == place.keys.size()) return change(current);
      const std::string key = terms_.value(place.keys[level]).argument();
      const Term entry{.text = fmt::format("{}.get {}", current.argument(), key),
                       .shape = Term::Shape::application};
      return Term{.text = fmt::format("{}.insert {} {}", current.argument(), key,
                                      changed(entry, level + 1).argument()),
                  .shape = Term::Shape::application};
    };
    const std::string& field = names_[place.member];
    assign(state_, entity_,
           fmt::format("{{ {} with {} := {} }}", state_, field,
                       changed({.text = fmt::format("{}.{}", state_, field)}, 0).text));
  }

  void write(const ir::Write& n) {
    update(n.place,
           [&](const Term& current) { return n.value ? terms_.value(*n.value) : current; });
  }

  void write(const ir::Erase& n) {
    update(n.place,
           [&](const Term& map) { return terms_.applied(map.argument() + ".remove", {n.key}); });
  }

  void write(const ir::If& n) {
    out_.line("if {} then", terms_.prop(n.condition).text);
    const auto branches = out_.indented();
    n.then.empty() ? out_.line("pure ()") : block(n.then);
    if (n.otherwise.empty()) return;
    out_.between("else");
    block(n.otherwise);
  }

  void write(const ir::Return& n) {
    out_.line("return {{ state := {}, result := {}{} }}", state_,
              n.value ? terms_.value(*n.value).text : "()",
              logs_.empty() ? "" : ", logs := " + logs_);
  }

  Writer& out_;
  const ir::Module& ir_;
  const Names& names_;
  Terms terms_;
  std::string entity_;
  std::string state_;
  std::string logs_;
  bool is_mutable_ = false;
};

}  // namespace

void write_route(Writer& out, const ir::Module& ir, const Names& names, ir::EntityId entity,
                 ir::RouteId id) {
  RouteWriter(out, ir, names).run(entity, id);
}

}  // namespace cambrian::lean
