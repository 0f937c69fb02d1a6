#include "lean/cases.h"

#include "ir/reach.h"
#include "ir/walk.h"
#include "lean/data.h"
#include "lean/entities.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

constexpr unsigned kSizeBits = 64;

/// Lean's lists can be so long that their size fits no word. No chain holds such a one.
std::string size_limit(const ir::Module& ir, ir::TypeId type, const Term& collection,
                       unsigned bits) {
  return fmt::format("{} < 2 ^ {}", collection.dot(ir.is_map(type) ? "size" : "length").text, bits);
}

}  // namespace

CaseWriter::CaseWriter(Model& model, const ir::Case& test, std::string name, Tracing tracing)
    : model_(model), test_(test), name_(std::move(name)), tracing_(tracing) {
  NameScope parts(&model.names.inside());
  parts.reserve_words("check step stable lemmas");
  ir::Exprs roots = ir::roots_of(test.checks);
  for (const ir::Action& action : test.actions) {
    actions_.push_back(claim(parts, replace_all(action.name, ".", "_")));
    append(roots, ir::roots_of(action.steps));
  }
  const Set<ir::LocalId> read = ir::free_locals(model.ir, roots);
  // A concrete case has nothing that large.
  for (const ir::ExprId root :
       tracing == Tracing::off ? ir::reach_of(model.ir, test).roots : ir::Exprs{}) {
    ir::walk(model.ir, root, [&](const ir::Expr& expr) {
      if (expr.is(ir::Op::size)) measured_.insert(model.ir.type_of(expr.operands[0]));
    });
  }
  constants_ = locals_bound(test.steps);
  std::erase_if(constants_, [&](ir::LocalId local) {
    return (!read.contains(local) && !model.ir[local].is_instance) ||
           contains(test.counters, local);
  });
}

Term CaseWriter::progress_type() {
  TermList parts{applied("World", {atom(instances_type(model_))})};
  for (const ir::LocalId counter : test_.counters) {
    parts.push_back(type_term(model_, model_.ir[counter].type));
  }
  return product_of(parts);
}

std::vector<std::string> CaseWriter::size_limits(const Terms& terms, const TermList& progress,
                                                 unsigned bits) {
  const ir::Module& ir = model_.ir;
  std::vector<std::string> limits;
  for (std::size_t i = 1; i < progress.size() && tracing_ == Tracing::off; ++i) {
    if (ir[test_.counters[i - 1]].type != ir::kU256) continue;
    limits.push_back(fmt::format("{}.toNat < 2 ^ {}", progress[i].text, bits));
  }
  for (const ir::LocalId local : constants_) {
    if (!ir[local].is_instance) continue;
    const ir::EntityId entity = ir[ir[local].type].entity.value();
    const Term state =
        applied(slot(model_, entity) + ".read", {progress[0], terms.names_of({local})[0]});
    for (const ir::MemberId member : ir[entity].members) {
      if (!measured_.contains(ir[member].type)) continue;
      limits.push_back(size_limit(ir, ir[member].type, state.dot(model_.names[member]), bits));
    }
  }
  return limits;
}

void CaseWriter::limit_inputs(Writer& out, const Terms& terms,
                              const std::vector<ir::Input>& inputs) {
  for (const ir::LocalId local : locals_of(inputs)) {
    const ir::TypeId type = model_.ir[local].type;
    if (!measured_.contains(type)) continue;
    out.line("assume ({})", size_limit(model_.ir, type, terms.names_of({local})[0], kSizeBits));
  }
}

std::string CaseWriter::binders(Terms& terms) {
  std::string text = terms.binders(locals_of(test_.inputs));
  if (!test_.is_invariant()) return text;
  moves_ = terms.claim("moves");
  return fmt::format("{} ({} : List {}.Move)", text, moves_, name_);
}

std::pair<std::string, Term> CaseWriter::quantified() {
  Terms terms(model_);
  std::string text = binders(terms);
  TermList arguments = terms.names_of(locals_of(test_.inputs));
  if (test_.is_invariant()) arguments.push_back(atom(moves_));
  return {std::move(text), applied(name_, arguments)};
}

Term CaseWriter::move(const ir::ScriptedMove& scripted) {
  return applied("." + actions_[scripted.action], Terms(model_).values(scripted.inputs));
}

void CaseWriter::write_part(Writer& out, const std::string& name, const ir::Action* action) {
  Terms terms(model_);
  std::string parameters = terms.binders(constants_);
  if (action != nullptr) parameters += terms.binders(locals_of(action->inputs));
  StepWriter steps(out, model_, terms, test_, tracing_);
  const Term type = progress_type();
  const Term start = atom(test_.counters.empty() ? steps.world() : terms.claim("progress"));
  out.line("def {}.{}{} ({} : {}) : {} := do", name_, name, parameters, start.text, type.text,
           action != nullptr ? applied("M", {type}).text : "Case");
  const auto body = out.indented();
  if (!test_.counters.empty()) {
    const TermList parts = components(start, test_.counters.size() + 1);
    out.line("let {} := {}", steps.world(), parts[0].text);
    for (std::size_t i = 1; i < parts.size(); ++i) {
      out.line("let {} := {}", terms.declare(test_.counters[i - 1]), parts[i].text);
    }
  }
  if (action == nullptr) {
    steps.write(test_.checks);
    return;
  }
  limit_inputs(out, terms, action->inputs);
  for (const std::string& limit : size_limits(terms, steps.progress(), kSizeBits))
    out.line("assume ({})", limit);
  steps.write(action->steps);
  out.line("return {}", tuple_of(steps.progress()).text);
}

void CaseWriter::write_parts(Writer& out) {
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    write_part(out, actions_[i], &test_.actions[i]);
    out.gap();
  }
  if (!test_.is_invariant()) return;
  write_part(out, "check", nullptr);
  out.gap();
}

void CaseWriter::write_moves(Writer& out) {
  out.line("inductive {}.Move : Type", name_);
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    out.line("  | {}{}", actions_[i], Terms(model_).binders(locals_of(test_.actions[i].inputs)));
  }
  out.gap();
  Terms terms(model_);
  const Term type = progress_type();
  out.line("def {0}.step{1} :\n    {0}.Move → {2} → M {3}", name_, terms.binders(constants_),
           type.text, type.argument());
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    Terms arm = terms;
    const TermList inputs = map_each(test_.actions[i].inputs, [&](const ir::Input& input) {
      return atom(arm.declare(input.local));
    });
    TermList arguments = terms.names_of(constants_);
    append(arguments, inputs);
    out.line("  | {} => {}", applied("." + actions_[i], inputs).text,
             applied(name_ + "." + actions_[i], arguments).text);
  }
  out.gap();
}

void CaseWriter::write_body(Writer& out, Terms& terms, const std::function<Term()>& moves) {
  const auto body = out.indented();
  StepWriter steps(out, model_, terms, test_, tracing_);
  limit_inputs(out, terms, test_.inputs);
  out.line("let {} := World.start {}{}", steps.world(), instances_type(model_),
           test_.skips_from ? " (skipsFrom := true)" : "");
  for (const ir::LocalId counter : test_.counters) {
    const ir::TypeId type = model_.ir[counter].type;
    out.line("let {} : {} := {}", terms.declare(counter), type_term(model_, type).text,
             literal(model_, type, 0).text);
  }
  steps.write(test_.steps);
  if (!test_.is_invariant()) {
    out.line("return");
    return;
  }
  const Term check = applied(name_ + ".check", terms.names_of(constants_));
  out.line("Invariant.run {} {}\n  {}", check.argument(), tuple_of(steps.progress()).text,
           moves().argument());
}

void CaseWriter::write_function(Writer& out) {
  write_parts(out);
  if (test_.is_invariant()) write_moves(out);
  Terms terms(model_);
  out.line("def {}{} : Case := do", name_, binders(terms));
  write_body(out, terms, [&] {
    return applied(moves_ + ".map", {applied(name_ + ".step", terms.names_of(constants_))});
  });
}

void CaseWriter::write_concrete(Writer& out, const std::vector<ir::ScriptedMove>& script) {
  write_parts(out);
  Terms terms(model_);
  out.line("def {} (_ : Unit) : Case := do", name_);
  write_body(out, terms, [&] {
    return list_of(map_each(script, [&](const ir::ScriptedMove& scripted) {
      TermList arguments = terms.names_of(constants_);
      append(arguments, terms.values(scripted.inputs));
      return applied(name_ + "." + actions_[scripted.action], arguments);
    }));
  });
}

}  // namespace cambrian::lean
