#include "lean/attempts.h"

#include "lean/modules.h"
#include "lean/statements.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

Extent extent_of(const ir::Module& ir, const std::vector<std::size_t>& theorems) {
  Extent extent;
  for (const std::size_t theorem : theorems) extend_for(extent, ir, theorem);
  return extent;
}

/// Writes the theorem `name`, and returns its statement.
std::string write_attempt(Writer& out, Model& model, const Attempt& attempt,
                          const std::string& name) {
  const ir::Theorem& theorem = model.ir.theorems[attempt.theorem];
  const TheoremNames& names = model.names.theorem(attempt.theorem);
  CaseWriter writer(model, theorem, names.definition, Tracing::off);
  if (attempt.aim == Attempt::Aim::refutation) {
    TermList arguments = Terms(model).values(attempt.inputs);
    const auto move = [&](const ir::ScriptedMove& scripted) { return writer.move(scripted); };
    if (theorem.is_invariant()) arguments.push_back(list_of(map_each(attempt.moves, move)));
    out.line("theorem {} : ¬{} := fun «claim holds» =>", name, names.claim);
    out.line("  absurd (a := {} {})", predicate_for(theorem),
             applied(names.definition, arguments).argument());
    out.line("    ({}) (by evaluate)",
             applied("«claim holds»", TermList(arguments.size(), atom("_"))).text);
    return "¬Model." + names.claim;
  }
  std::string claim = names.claim;
  if (attempt.aim == Attempt::Aim::vacuity)
    write_claim(out, writer, claim += ".vacuous", "Rejected");
  out.line("theorem {} : {} := by\n  {}", name, claim, tactic_for(model.ir, theorem));
  return "Model." + claim;
}

}  // namespace

Attempt refutation(ir::Module& ir, std::size_t theorem, const ir::Example& example) {
  ir::Test test;
  static_cast<ir::Case&>(test) = ir.theorems[theorem];
  Attempt attempt{.theorem = theorem,
                  .aim = Attempt::Aim::refutation,
                  .moves = ir::concrete_case(ir, test, example).script};
  for (std::size_t i = 0; i < test.inputs.size(); ++i) {
    attempt.inputs.push_back(
        ir::expression_of(ir, ir[test.inputs[i].local].type, example.inputs[i], test.span));
  }
  return attempt;
}

std::string statement_text(const ir::Module& ir, const Sources& sources, std::size_t theorem) {
  const Names names(ir);
  Model model(ir, sources, names, extent_of(ir, {theorem}));
  Writer out(2);
  write_statement(out, model, theorem, false);
  return out.text();
}

std::string dependencies_of(const ir::Module& ir, const Sources& sources, const Names& names,
                            std::size_t theorem) {
  const Development alone(ir, sources, names, {theorem});
  std::string text{tactic_for(ir, ir.theorems[theorem])};
  for (const std::string_view line : split(alone.spec(), "\n")) {
    if (!line.starts_with("--")) text += fmt::format("\n{}", line);
  }
  return text;
}

std::string skeleton(const ir::Module& ir, const Names& names, std::size_t theorem) {
  return fmt::format(R"(import Cambrian.Tactic
import Spec
open Cambrian
set_option maxHeartbeats 0
set_option maxRecDepth 65536

-- "{}"
theorem {} :
    Model.{} := by
  -- This proves what it can, and leaves the rest as goals.
  explore
  all_goals sorry
)",
                     printable(ir.theorems[theorem].title), names.theorem(theorem).theorem,
                     names.theorem(theorem).claim);
}

Development::Development(const ir::Module& ir, const Sources& sources, const Names& names,
                         const std::vector<std::size_t>& theorems)
    : model_(ir, sources, names, extent_of(ir, theorems)) {
  Writer statements(2);
  for (const std::size_t theorem : theorems) write_statement(statements, model_, theorem, true);
  spec_ = module_header({"Cambrian.Case"}, "The program, and the claims about it.") +
          in_model(model_.take_text() + "\n" + statements.text());
}

std::string Development::attempts(std::span<const Attempt> all) const {
  // A counterexample may need definitions that the statements did not.
  Model model = model_;
  std::string text =
      module_header({"Cambrian.Audit", "Cambrian.Tactic", "Spec"}, "Proofs to try.") +
      "set_option Elab.async false\n";
  for (const Attempt& attempt : all) {
    Writer out(2);
    const std::string name = fmt::format("Claims.«{}»", attempt.theorem);
    const std::string statement = write_attempt(out, model, attempt, name);
    text += in_model(model.take_text() + "\n" + out.text());
    text += fmt::format("#audit {} Model.{} : {}\n", attempt.theorem, name, statement);
  }
  return text;
}

std::string Development::audit(std::size_t theorem, std::string_view compiled) const {
  const TheoremNames& names = model_.names.theorem(theorem);
  return module_header({"Cambrian.Audit", "Cambrian.Tactic", "Spec"}, "Checks a hand proof.") +
         fmt::format("#audit {} {} : Model.{} in \"{}\"\n", theorem, names.theorem, names.claim,
                     compiled);
}

}  // namespace cambrian::lean
