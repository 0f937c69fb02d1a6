#pragma once

#include "lean/steps.h"

namespace cambrian::lean {

/// Writes a case as definitions whose names start with `name`.
class CaseWriter {
 public:
  CaseWriter(Model& model, const ir::Case& test, std::string name, Tracing tracing);

  /// Defines `name`: a function from the inputs and, for an invariant, a list of moves to a `Case`.
  void write_function(Writer& out);
  /// Defines `name` for a concrete test, as a function of `()`.
  void write_concrete(Writer& out, const std::vector<ir::ScriptedMove>& script);

  /// The binders of `write_function`, and the application of its function to them.
  std::pair<std::string, Term> quantified();
  /// A move of an invariant, as a term of the type that `write_function` declares.
  Term move(const ir::ScriptedMove& scripted);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The locals of an invariant's set-up that its moves and checks read.
  [[nodiscard]] const std::vector<ir::LocalId>& constants() const { return constants_; }
  /// The type of the world and the counters.
  Term progress_type();
  /// That each counter, and each size of a member that matters, is below 2 to this power. A move
  /// assumes that for 64, and the induction keeps it for a larger one.
  std::vector<std::string> size_limits(const Terms& terms, const TermList& progress, unsigned bits);

 private:
  std::string binders(Terms& terms);
  void limit_inputs(Writer& out, const Terms& terms, const std::vector<ir::Input>& inputs);
  /// Defines one action, or the checks.
  void write_part(Writer& out, const std::string& name, const ir::Action* action);
  void write_parts(Writer& out);
  void write_moves(Writer& out);
  void write_body(Writer& out, Terms& terms, const std::function<Term()>& moves);

  Model& model_;
  const ir::Case& test_;
  std::string name_;
  Tracing tracing_;
  std::vector<ir::LocalId> constants_;
  Set<ir::TypeId> measured_;  ///< The types of which the case takes a size.
  std::vector<std::string> actions_;
  std::string moves_;  ///< The name of the parameter.
};

}  // namespace cambrian::lean
