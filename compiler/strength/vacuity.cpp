#include "strength/vacuity.h"

#include "ir/reach.h"
#include "strength/tautologies.h"
#include "strength/written.h"

namespace cambrian::strength {
namespace {

/// An instance is idle if it keeps fewer than one in this many of the cases that it draws.
constexpr std::uint64_t kDrawsPerKeptCase = 20;

bool is_expectation(const checked::Step& step) {
  return step.as<ir::Expect>() != nullptr || step.as<ir::ExpectRevert>() != nullptr ||
         step.as<ir::Emit>() != nullptr || step.as<ir::ExpectEffects>() != nullptr;
}

void warn_of_tautologies(const ir::Module& ir, const checked::Steps& steps,
                         Diagnostics& diagnostics) {
  // An `expect state` has a step for each entry.
  for (auto step = steps.begin(); step != steps.end();) {
    const Span span = step->span;
    bool is_sure = false;
    bool is_open = false;
    for (; step != steps.end() && step->span == span; ++step) {
      const auto* const expect = step->as<ir::Expect>();
      if (expect != nullptr) (cannot_be_false(ir, expect->condition) ? is_sure : is_open) = true;
    }
    if (!is_sure || is_open) continue;
    diagnostics.warning("W27", span, "this cannot be false, whatever the contract does")
        .help("compare with a value that the contract could get wrong, such as an `old(...)`");
  }
}

}  // namespace

void warn_of_empty_claims(const checked::Program& program, Diagnostics& diagnostics) {
  for (const auto& claim : program.claims) {
    if (const auto* const invariant = std::get_if<checked::Invariant>(&claim)) {
      warn_of_tautologies(program.module, invariant->checks, diagnostics);
      continue;
    }
    const auto& property = std::get<checked::Property>(claim);
    warn_of_tautologies(program.module, property.steps, diagnostics);
    if (property.header.is_property && std::ranges::none_of(property.steps, is_expectation)) {
      diagnostics.warning("W30", property.header.span, "this property expects nothing")
          .help(
              "add an `expect`; if it is only that a call succeeds, write `try call` and "
              "`expect !reverted`");
    }
  }
}

void warn_of_unreached_routes(const ir::Module& ir, const Sources& sources,
                              Diagnostics& diagnostics) {
  if (ir.tests.empty()) return;
  Set<ir::RouteId> reached;
  for (const ir::Test& test : ir.tests) {
    const ir::Reach reach = ir::reach_of(ir, test);
    reached.insert(reach.routes.begin(), reach.routes.end());
  }
  for (const ir::EntityId entity : ir.own_entities()) {
    for (const ir::RouteId route : ir[entity].written_routes) {
      if (reached.contains(route) || serves_tests(sources, ir[route])) continue;
      diagnostics.warning("W31", ir[route].span, "no test reaches `{}.{}`", ir[entity].name,
                          ir[route].name);
    }
  }
}

void warn_of_idle_search(const ir::Test& test, const ir::Verdict& verdict,
                         Diagnostics& diagnostics) {
  if (verdict.status != ir::Status::passed || !test.is_fuzz) return;
  for (std::size_t i = 0; i < verdict.moves.size(); ++i) {
    const ir::MoveCounts& moves = verdict.moves[i];
    if (moves.completed > 0) continue;
    diagnostics
        .warning("W28", test.actions[i].span,
                 "`{}` never completed: {} reverted, {} skipped, {} rejected", test.actions[i].name,
                 moves.reverted, moves.skipped, moves.rejected)
        .help("`bound` its arguments, or give it a sender and a state in which it can succeed");
  }
  const std::uint64_t drawn = verdict.cases + verdict.rejected.value_or(0);
  if (!test.is_invariant() && verdict.cases * kDrawsPerKeptCase < drawn) {
    diagnostics
        .warning("W29", test.span, "this rejects nearly everything: it kept {} of {} cases",
                 verdict.cases, drawn)
        .help("draw from a range or a list that satisfies the assumptions");
  }
}

}  // namespace cambrian::strength
