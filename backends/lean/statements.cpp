#include "lean/statements.h"

#include "lean/induction.h"
#include "lean/modules.h"

namespace cambrian::lean {
namespace {

/// Whether the kernel can try every input in little time.
bool has_few_cases(const ir::Module& ir, const ir::Theorem& theorem) {
  constexpr unsigned kMostBits = 9;
  unsigned bits = 0;
  for (const ir::Input& input : theorem.inputs) {
    const ir::Type& type = ir[ir[input.local].type];
    if (type.kind > ir::TypeKind::integer) return false;
    bits += type.number.bits;
  }
  return !theorem.is_invariant() && bits <= kMostBits;
}

}  // namespace

void extend_for(Extent& extent, const ir::Module& ir, std::size_t theorem) {
  const ir::Theorem& own = ir.theorems[theorem];
  extent.add(ir, own);
  if (!own.is_invariant()) return;
  for (const ir::Theorem& other : ir.theorems) {
    const bool may_help = other.is_invariant() && !other.has_several_instances &&
                          extent.entities.contains(other.subject);
    if (may_help) extent.add(ir, other);
  }
}

std::string_view predicate_for(const ir::Theorem& theorem) {
  return theorem.is_property || theorem.is_invariant() ? "Holds" : "Passes";
}

void write_claim(Writer& out, CaseWriter& writer, const std::string& name,
                 std::string_view predicate) {
  const auto [binders, run] = writer.quantified();
  out.gap();
  out.line("def {} : Prop :=", name);
  if (!binders.empty()) out.line("  ∀{},", binders);
  out.line("  {} {}", predicate, run.argument());
}

void write_statement(Writer& out, Model& model, std::size_t theorem, bool with_hints) {
  const ir::Theorem& own = model.ir.theorems[theorem];
  const TheoremNames& names = model.names.theorem(theorem);
  CaseWriter writer(model, own, names.definition, Tracing::off);
  write_title(out, model.sources, own);
  writer.write_function(out);
  write_claim(out, writer, names.claim, predicate_for(own));
  if (with_hints && own.is_invariant()) write_induction_hints(out, model, own, writer);
}

std::string_view tactic_for(const ir::Module& ir, const ir::Theorem& theorem) {
  if (!has_few_cases(ir, theorem)) return "auto";
  return theorem.inputs.empty() ? "evaluate" : "first | auto | evaluate";
}

}  // namespace cambrian::lean
