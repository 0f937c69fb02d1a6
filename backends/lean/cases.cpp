#include "lean/cases.h"

#include "ir/verdict.h"
#include "ir/walk.h"
#include "ir/world.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

using ir::ExprId;

class StepWriter {
 public:
  StepWriter(Writer& out, const ir::Module& ir, const Names& names, Terms& terms,
             const ir::Case& test, Tracing tracing)
      : out_(out),
        ir_(ir),
        names_(names),
        terms_(terms),
        test_(test),
        is_traced_(tracing == Tracing::on),
        world_(terms.claim("w")),
        done_(terms.claim("done")),
        outcome_(terms.claim("outcome")) {}

  void run() {
    terms_.enter(world_ + ".state", world_);
    for (const ExprId root : ir::roots_of(test_)) {
      for (const ir::LocalId local : ir::free_locals(ir_, root)) read_.insert(local);
    }
    out_.line("let {} := World.start {}{}", world_, names_[test_.subject],
              test_.skips_from ? " (skipsFrom := true)" : "");
    for (position_ = 0; position_ < test_.steps.size(); ++position_) {
      const ir::Step& step = test_.steps[position_];
      if (is_traced_) trace(step);
      std::visit([&](const auto& node) { write(node); }, step.node);
    }
    if (!ends_in_action_) out_.line("pure ()");
  }

 private:
  void trace(const ir::Step& step) {
    out_.line("enter {}", position_);
    const auto operands = map_each(ir::observed_operands(ir_, step), [&](ExprId id) {
      return "flat " + terms_.typed(id).argument();
    });
    if (!operands.empty()) out_.line("observe ({})", join(operands, " ++ "));
  }

  void let(const std::string& text) {
    out_.lines(text);
    ends_in_action_ = false;
  }
  void demand(std::string_view verb, const std::string& claim) {
    out_.line("{} {}", verb, claim);
    ends_in_action_ = true;
  }
  void become(const std::string& world) { let(fmt::format("let {} := {}", world_, world)); }
  /// Without the type, Lean would put off the update, and take later numerals for `Nat`.
  void set_field(std::string_view field, const std::string& value) {
    let(fmt::format("let {0} : World {1} := {{ {0} with {2} := {3} }}", world_,
                    names_[test_.subject], field, value));
  }

  void write(const ir::Draw& /*n*/) {}
  void write(const ir::Bind& n) { let(terms_.binding(n.local, n.value)); }
  void write(const ir::Assume& n) { demand("assume", terms_.prop(n.condition).argument()); }
  void write(const ir::Expect& n) { demand("expect", terms_.prop(n.condition).argument()); }
  void write(const ir::Pin& n) {
    set_field("state." + names_[n.member], terms_.value(n.value).text);
  }
  void write(const ir::SetBalance& n) {
    become(terms_.applied(fmt::format("{0}.setBalance {0}.self", world_), {n.value}).text);
  }

  void write(const ir::SetBlock& n) {
    set_field(fmt::format("chain.{}", ir::spelling(n.field)),
              "U.widen 256 " + terms_.typed(n.value).argument());
  }

  std::string transaction(const ir::Call& n, const Term& world) {
    std::string text;
    if (n.route) {
      text = fmt::format("{}.call {}", world.argument(),
                         terms_.applied(names_[*n.route], n.arguments).argument());
      if (ir_.known_word(n.sender) != ir::kTester)
        text += fmt::format(" (sender := {})", terms_.value(n.sender).text);
    } else {
      const std::string& entity = names_[test_.subject];
      const ir::Exprs identity{
          n.arguments.begin(),
          n.arguments.begin() + static_cast<std::ptrdiff_t>(ir_[test_.subject].identity.size())};
      const std::string address = terms_.applied(entity + ".address", identity).argument();
      text = fmt::format("{}.deploy {} {}", world.argument(), address,
                         terms_.applied(entity + ".create", n.arguments).argument());
    }
    return ir_[n.value].is_zero()
               ? text
               : fmt::format("{} (value := {})", text, terms_.value(n.value).text);
  }

  void write(const ir::Call& n) {
    const bool pays = !ir_[n.value].is_zero();
    const bool is_held = n.may_revert || is_traced_;
    // The arguments still see the world before the funding.
    const Term funded =
        pays ? terms_.applied(world_ + ".fund", {n.sender, n.value}) : Term{.text = world_};
    const std::string call = transaction(n, funded);
    if (is_held) let(fmt::format("let {} := {}", outcome_, call));
    if (is_traced_) out_.line("watch {}", outcome_);
    if (n.may_revert) {
      if (pays) become(funded.text);
      // If the expectation comes at once, the case goes on only with the world as it was.
      if (test_.steps[position_ + 1].as<ir::ExpectRevert>() == nullptr)
        become(fmt::format("{}.after {}", world_, outcome_));
      return;
    }
    let(fmt::format("let {} ← {}", done_, is_held ? outcome_ : call));
    become(done_ + ".state");
    if (n.result && read_.contains(*n.result))
      let(fmt::format("let {} := {}.result", terms_.declare(*n.result), done_));
  }

  /// A checked operation cannot stand under a binder, so data that has one gets a line of its own.
  std::string expected_data(const ir::Failure& failure) {
    std::string data = revert_term(ir_, terms_, failure);
    if (std::ranges::none_of(failure.arguments,
                             [&](ExprId id) { return ir_[id].facts.may_fail(); }))
      return data;
    std::string name = terms_.claim("expected");
    let(fmt::format("let {} : Revert := {}", name, data));
    return name;
  }

  void write(const ir::ExpectRevert& n) {
    using Kind = ir::Failure::Kind;
    const ir::Failure& failure = n.failure;
    std::string fits = "fun _ => True";
    if (failure.kind == Kind::panic && failure.arguments.empty()) {
      fits = "·.isPanic";
    } else if (failure.kind == Kind::error &&
               failure.arguments.size() != ir_[failure.error].fields.size()) {
      fits = fmt::format("·.isError \"{}\"", ir_[failure.error].name);
    } else if (failure.kind != Kind::any) {
      fits = "· = " + expected_data(failure);
    }
    demand("expect", fmt::format("(Throws {} ({}))", outcome_, fits));
  }

  void write(const ir::ExpectLogs& n) {
    const auto logs =
        map_each(n.logs, [&](const ir::Emit& log) { return log_term(ir_, terms_, log); });
    demand("expect", fmt::format("([{}].isSublist {}.logs)", join(logs), done_));
  }

  Writer& out_;
  const ir::Module& ir_;
  const Names& names_;
  Terms& terms_;
  const ir::Case& test_;
  bool is_traced_;
  std::string world_;
  std::string done_;
  std::string outcome_;
  Set<ir::LocalId> read_;
  std::size_t position_ = 0;
  bool ends_in_action_ = false;
};

}  // namespace

void write_steps(Writer& out, const ir::Module& ir, const Names& names, Terms& terms,
                 const ir::Case& test, Tracing tracing) {
  StepWriter(out, ir, names, terms, test, tracing).run();
}

std::vector<std::string> definitions_reached(const ir::Module& ir, const Names& names,
                                             const ir::Case& test) {
  const ir::Reach reach = ir::reach_of(ir, test);
  Set<std::string> found{names[test.subject] + ".create"};
  // An address that depends on an identity is a hash, which no proof should look into.
  const auto add_address = [&](ir::EntityId entity) {
    if (ir[entity].identity.empty()) found.insert(names[entity] + ".address");
  };
  add_address(test.subject);
  for (const ir::RouteId route : reach.routes) found.insert(names[route]);
  for (const ir::FunctionId function : reach.functions) found.insert(names[function]);
  for (const ExprId root : reach.roots) {
    ir::walk(ir, root, [&](const ir::Expr& expr) {
      if (const auto* const address = expr.as<ir::AddressOf>()) add_address(address->entity);
      if (const auto* const constant = expr.as<ir::ConstantRef>())
        found.insert(names[constant->constant]);
    });
  }
  return {found.begin(), found.end()};
}

}  // namespace cambrian::lean
