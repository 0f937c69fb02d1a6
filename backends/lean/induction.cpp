#include "lean/induction.h"

#include "ir/reach.h"
#include "ir/walk.h"
#include "lean/entities.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

/// What the moves of an invariant may change.
struct Changes {
  Set<ir::MemberId> members;
  bool time = false;
  bool balances = false;
  bool codes = false;

  Changes(const ir::Module& ir, const ir::Case& invariant) {
    for (const ir::Action& action : invariant.actions) {
      for (const ir::Step& step : action.steps) {
        time |= step.as<ir::SetBlock>() != nullptr;
        if (const auto* const call = step.as<ir::Call>()) balances |= !ir[call->value].is_zero();
      }
    }
    for (const ir::RouteId id : ir::reach_of(ir, invariant).routes) {
      // An init route runs only for an instance that the set-up did not make.
      const bool is_init = ir[id].role == ir::Route::Role::init;
      ir::walk(ir[id].body, [&](const ir::Stmt& stmt) {
        const ir::Place* const place = ir::place_changed(stmt);
        if (place != nullptr && !is_init) members.insert(place->member);
        if (const auto* const n = stmt.as<ir::Send>()) balances |= !ir[n->value].is_zero();
        if (const auto* const n = stmt.as<ir::Transfer>()) balances |= !ir[n->value].is_zero();
        if (const auto* const n = stmt.as<ir::Deploy>()) balances |= !ir[n->value].is_zero();
        codes |= stmt.as<ir::Deploy>() != nullptr;
      });
    }
  }
};

std::vector<ir::LocalId> instances_of(const ir::Module& ir, std::vector<ir::LocalId> locals) {
  std::erase_if(locals, [&](ir::LocalId local) { return !ir[local].is_instance; });
  return locals;
}

Term world_in(const ir::Case& invariant, const std::string& progress) {
  return component(atom(progress), 0, invariant.counters.size() + 1);
}

void write_stable(Writer& out, Model& model, const ir::Case& invariant, CaseWriter& writer) {
  const ir::Module& ir = model.ir;
  const Changes changes(ir, invariant);
  Terms terms(model);
  const std::string binders = terms.binders(writer.constants());
  const std::string first = terms.claim("start");
  const std::string later = terms.claim("now");
  const Term start = world_in(invariant, first);
  const Term now = world_in(invariant, later);
  std::vector<std::string> facts;
  const auto same = [&](const std::string& before, const std::string& after) {
    facts.push_back(fmt::format("{0}{2}{1} = {0}{3}{1}", before, after, now.text, start.text));
  };
  same("", ".chain.skipsFrom");
  same("", ".chain.chainId");
  if (!changes.balances) same("", ".chain.balances");
  if (!changes.codes) same("", ".chain.codes");
  for (const char* const field : {".chain.timestamp", ".chain.blockNumber"}) {
    if (changes.time) {
      facts.push_back(
          fmt::format("{0}{2} ≤ {1}{2} ∧ {1}{2}.toNat < 2 ^ 64", start.text, now.text, field));
    } else {
      same("", field);
    }
  }
  for (const ir::LocalId local : instances_of(ir, writer.constants())) {
    const std::string instance = terms.names_of({local})[0].text;
    const ir::EntityId entity = ir[ir[local].type].entity.value();
    if (changes.codes) same("", ".chain.codes.has " + instance);
    if (changes.codes) same("", ".chain.code " + instance);
    for (const ir::MemberId member : ir[entity].members) {
      if (changes.members.contains(member)) continue;
      same("(" + slot(model, entity) + ".read ",
           fmt::format(" {}).{}", instance, model.names[member]));
    }
  }
  append(facts,
         writer.size_limits(terms, components(atom(later), invariant.counters.size() + 1), 128));
  out.line("def {}.stable{} ({} {} : {}) : Prop :=\n  {}", writer.name(), binders, first, later,
           writer.progress_type().text, join(facts, " ∧\n  "));
}

/// The instance that another invariant's checks speak of, if they read nothing else and this model
/// has all that they call.
std::optional<ir::LocalId> sole_instance(const Model& model, const ir::Case& other) {
  const Set<ir::LocalId> read = ir::free_locals(model.ir, ir::roots_of(other.checks));
  const auto is_known = [&](ir::RouteId id) { return model.extent.routes.contains(id); };
  const bool fits = read.size() == 1 && model.ir[*read.begin()].is_instance &&
                    std::ranges::all_of(ir::reach_of(model.ir, other).routes, is_known);
  return fits ? std::optional{*read.begin()} : std::nullopt;
}

void write_lemmas(Writer& out, Model& model, const ir::Theorem& invariant, CaseWriter& writer) {
  const ir::Module& ir = model.ir;
  Terms terms(model);
  const Term type = writer.progress_type();
  out.line("def {}.lemmas{} : List ({} → Case) := [", writer.name(),
           terms.binders(writer.constants()), type.text);
  const auto list = out.indented();
  // Each invariant spells out its lemmas, and the tactic has time for few.
  constexpr std::size_t kMostLemmas = 16;
  std::size_t count = 0;
  for (const ir::Theorem& other : ir.theorems) {
    if (count >= kMostLemmas) break;
    if (&other == &invariant || !other.is_invariant()) continue;
    const std::optional<ir::LocalId> sole = sole_instance(model, other);
    if (!sole) continue;
    const ir::LocalId subject = *sole;
    for (const ir::LocalId instance : instances_of(ir, writer.constants())) {
      if (ir[instance].type != ir[subject].type) continue;
      ++count;
      terms.alias(subject, terms.names_of({instance})[0].text);
      const std::string progress = terms.claim("now");
      out.line("(fun ({} : {}) => do", progress, type.text);
      const auto body = out.indented();
      StepWriter steps(out, model, terms, other, Tracing::off);
      out.line("let {} := {}", steps.world(), world_in(invariant, progress).text);
      steps.write(other.checks);
      out.line("return),");
    }
  }
  out.between("]");
}

}  // namespace

void write_induction_hints(Writer& out, Model& model, const ir::Theorem& theorem,
                           CaseWriter& writer) {
  out.gap();
  write_stable(out, model, theorem, writer);
  out.gap();
  write_lemmas(out, model, theorem, writer);
}

}  // namespace cambrian::lean
