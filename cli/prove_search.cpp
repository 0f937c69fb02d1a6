#include "cli/prove_search.h"

#include "cli/report.h"
#include "ir/evaluate.h"
#include "ir/print.h"
#include "ir/world.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

using ir::Status;

bool is_instance_of(const ir::Test& test, const ir::Test& theorem) {
  const std::string& title = theorem.title;
  return test.subject == theorem.subject && test.is_invariant() == theorem.is_invariant() &&
         (test.title == title || test.title.starts_with(title + " - ") ||
          test.title.starts_with(title + " #"));
}

/// The same inputs for another form of the property, if they are all that it takes.
std::optional<ir::Example> carried_over(const ir::Module& ir, const ir::Test& from,
                                        const ir::Example& example, const ir::Test& to) {
  ir::Example carried;
  for (const ir::Input& input : to.inputs) {
    const auto same = std::ranges::find(from.inputs, input.name, &ir::Input::name);
    if (same == from.inputs.end() || ir[same->local].type != ir[input.local].type)
      return std::nullopt;
    carried.inputs.push_back(example.inputs[static_cast<std::size_t>(same - from.inputs.begin())]);
  }
  return carried;
}

/// The inputs with which the theorem is likeliest to do what one of its concrete tests does.
ir::Example spelt_out(const ir::Module& ir, const ir::Test& concrete, const ir::Test& theorem) {
  ir::Bindings known;
  Map<std::string, ir::Value> named{{"msg::sender", {.word = ir::kTester}}};
  const auto note = [&](const std::string& name, ir::ExprId value) {
    if (auto found = ir::evaluate(ir, value, known).value) named[name] = std::move(*found);
  };
  for (const ir::MemberId id : ir[concrete.subject].members) {
    if (const std::optional<ir::ExprId> initial = ir[id].initial) note(ir[id].name, *initial);
  }
  for (const ir::Step& step : concrete.steps) {
    if (const auto* const pin = step.as<ir::Pin>()) note(ir[pin->member].name, pin->value);
    const auto* const bound = step.as<ir::Bind>();
    if (bound == nullptr) continue;
    if (auto found = ir::evaluate(ir, bound->value, known).value) known[bound->local] = *found;
  }
  return {.inputs = map_each(theorem.inputs, [&](const ir::Input& input) {
            if (known.contains(input.local)) return known.at(input.local);
            const bool is_named =
                input.role != ir::Input::Role::parameter && named.contains(input.name);
            return is_named ? named.at(input.name) : ir::default_of(ir, ir[input.local].type);
          })};
}

std::vector<search::Plan> plans_for(const Settings& settings, const ir::Test& test, Effort effort) {
  constexpr std::uint64_t kCases = 4000;
  constexpr std::uint64_t kTraces = 200;
  constexpr std::uint32_t kDeeper = 20;
  const std::uint64_t factor = effort == Effort::quick ? 1 : 20;
  search::Plan plan = search::plan_for(settings, test);
  plan.seed += index_of(effort);
  plan.runs = factor * (test.is_invariant() ? kTraces : kCases);
  if (!test.is_invariant()) return {plan};
  search::Plan deep = plan;
  deep.runs /= kDeeper;
  deep.depth = std::max(plan.depth, InvariantSettings{}.depth) * kDeeper;
  return {plan, deep};
}

class Search {
 public:
  Search(const Compilation& c, Proof& proof, search::Control& control)
      : ir_(c.ir),
        settings_(c.project.settings),
        proof_(proof),
        test_(proof.search.test),
        control_(control),
        tester_(ir_, test_, control) {}

  void run(Effort effort) {
    std::uint64_t cases = proof_.search.verdict().cases;
    for (const search::Plan& plan : plans_for(settings_, test_, effort)) {
      proof_.search.finding = tester_.run(plan, settings_.fuzz.max_shrink_steps);
      note_idle_actions(cases == 0);
      cases += proof_.search.verdict().cases;
      if (proof_.search.verdict().status != Status::passed) break;
    }
    if (test_.is_fuzz) consult_instances();
    proof_.search.finding.verdict.cases = cases;
  }

 private:
  void note_idle_actions(bool is_first) {
    const std::vector<std::string> idle = never_completed(proof_.search);
    if (is_first) proof_.idle_actions = idle;
    std::erase_if(proof_.idle_actions,
                  [&](const std::string& name) { return !contains(idle, name); });
  }

  [[nodiscard]] bool has_failed() const { return proof_.search.verdict().status == Status::failed; }

  /// An instance's ranges may lead to a failure that the whole types hide. If no instance fails
  /// though the theorem does, a person will want to know why.
  void consult_instances() {
    bool all_pass = true;
    bool one_admits = false;
    for (const ir::Test& instance : ir_.tests) {
      if (!is_instance_of(instance, test_)) continue;
      search::Tester tester(ir_, instance, control_);
      const search::Plan plan = search::plan_for(settings_, instance);
      const ir::Verdict verdict = tester.run(plan, 0).verdict;
      all_pass = all_pass && verdict.status == Status::passed;
      if (!has_failed() && verdict.counterexample) adopt(instance, *verdict.counterexample);
      one_admits = one_admits || (has_failed() && admits(tester, instance, plan));
    }
    if (!has_failed() || !all_pass) return;
    if (one_admits) {
      proof_.reason = "`cambrian test` passes only because its draws miss this case";
    } else {
      proof_.reason = test_.is_invariant()
                          ? "`cambrian test` passes, as this trace is longer than its depth"
                          : "every instance passes, as this input lies outside their ranges";
    }
  }

  void adopt(const ir::Test& instance, const ir::Example& example) {
    std::optional<ir::Example> own = instance.is_fuzz ? carried_over(ir_, instance, example, test_)
                                                      : spelt_out(ir_, instance, test_);
    if (own && instance.actions.size() == test_.actions.size()) own->moves = example.moves;
    std::string misfit;
    if (own) own = tester_.fit(*own, misfit);
    if (!own) return;
    search::Finding found = tester_.run_case(*own, settings_.fuzz.max_shrink_steps);
    if (found.verdict.status == Status::failed) proof_.search.finding = std::move(found);
  }

  bool admits(search::Tester& tester, const ir::Test& instance, const search::Plan& plan) {
    const ir::Example example = proof_.search.verdict().counterexample.value_or(ir::Example{});
    if (test_.is_invariant()) return example.moves.size() <= plan.depth;
    const std::optional<ir::Example> carried = carried_over(ir_, test_, example, instance);
    std::string misfit;
    return instance.is_fuzz && carried && tester.fit(*carried, misfit) &&
           tester.run_case(*carried, 0).verdict.status == Status::failed;
  }

  const ir::Module& ir_;
  const Settings& settings_;
  Proof& proof_;
  const ir::Test& test_;
  search::Control& control_;
  search::Tester tester_;
};

}  // namespace

ir::Test test_of(const ir::Theorem& theorem) {
  ir::Test test;
  static_cast<ir::Case&>(test) = theorem;
  test.is_fuzz = theorem.is_invariant() || !theorem.inputs.empty();
  return test;
}

std::string search_inputs(const Compilation& c, const Proof& proof) {
  std::string text;
  for (const ir::Test& instance : c.ir.tests) {
    if (!is_instance_of(instance, proof.search.test)) continue;
    const search::Plan plan = search::plan_for(c.project.settings, instance);
    text += fmt::format("{} {} {} {} {}\n{}", plan.seed, plan.runs, plan.depth, plan.max_size,
                        plan.max_local_rejects, ir::print(c.ir, instance));
  }
  return text;
}

void search_theorem(const Compilation& c, Proof& proof, Effort effort, search::Control& control) {
  Search(c, proof, control).run(effort);
}

}  // namespace cambrian::cli
