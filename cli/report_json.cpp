#include <nlohmann/json.hpp>

#include "cli/history.h"
#include "cli/report.h"
#include "ir/world.h"
#include "search/replay_token.h"

namespace cambrian::cli {
namespace {

using Json = nlohmann::ordered_json;

void add_position(Json& object, const Sources& sources, Span span) {
  const Position at = sources[span.file].position(span.begin);
  object["file"] = sources[span.file].path();
  object["line"] = at.line;
  object["column"] = at.column;
}

Json diagnostic_json(const Sources& sources, const Diagnostic& found) {
  Json object{
      {"code", found.code}, {"severity", to_string(found.severity)}, {"message", found.message}};
  add_position(object, sources, found.span);
  if (!found.fix.empty()) object["help"] = found.fix;
  return object;
}

Json move_json(const ir::Module& ir, const TestResult& result, const ir::Example& example,
               std::size_t position) {
  const ir::Move& move = example.moves[position];
  const ir::Action& action = result.test.actions[move.action];
  Json object{{"action", action.name}};
  object["sender"] = sender_of(ir, result, position)
                         .value_or(ir::format_value(ir, ir::kAddress, {.word = ir::kTester}));
  object["args"] = Json::object();
  const auto named = ir::named_inputs(ir, action.inputs, move.inputs);
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (action.inputs[i].role == ir::Input::Role::parameter) {
      object["args"][named[i].first] = named[i].second;
    } else if (named[i].first != kSenderInput) {
      object["value"] = named[i].second;
    }
  }
  return object;
}

void add_counterexample(Json& object, const Report& report, const TestResult& result,
                        const ir::Example& example) {
  const ir::Module& ir = report.compilation.ir;
  if (const std::string hint = hint_for(result); !hint.empty()) object["hint"] = hint;
  object["replay"] = search::replay_token(ir, result.test, example);
  object["shrink_steps"] = result.finding.shrink_steps;
  object["saved"] = result.is_from_first_cases && !report.options.replay;
  Json shown{{"inputs", Json::object()}, {"calls", history_lines(ir, result)}};
  for (const auto& [name, value] : ir::named_inputs(ir, result.test.inputs, example.inputs))
    shown["inputs"][name] = value;
  if (result.test.is_invariant()) shown["steps"] = Json::array();
  for (std::size_t i = 0; i < example.moves.size(); ++i) {
    shown["steps"].push_back(move_json(ir, result, example, i));
  }
  if (!result.pasteable.empty()) shown["test"] = result.pasteable;
  object["counterexample"] = std::move(shown);
}

void add_move_counts(Json& object, const TestResult& result) {
  const std::vector<ir::MoveCounts>& moves = result.verdict().moves;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    object["actions"].push_back({{"action", result.test.actions[i].name},
                                 {"completed", moves[i].completed},
                                 {"reverted", moves[i].reverted},
                                 {"skipped", moves[i].skipped},
                                 {"rejected", moves[i].rejected}});
  }
  if (!moves.empty()) object["never_completed"] = never_completed(result);
}

Json result_json(const Report& report, const TestResult& result) {
  const ir::Test& test = result.test;
  const ir::Verdict& verdict = result.verdict();
  const Sources& sources = report.compilation.sources;
  Json object{{"title", test.title},
              {"entity", report.compilation.ir[test.subject].name},
              {"kind", kind_of(test)}};
  if (!test.tag.empty()) object["tag"] = test.tag;
  add_position(object, sources, test.span);
  if (report.options.list) return object;
  object["status"] = to_string(verdict.status);
  object["cases"] = verdict.cases;
  object["rejected"] = verdict.rejected ? Json(*verdict.rejected) : Json(nullptr);
  object["calls"] = verdict.calls;
  object["seconds"] = verdict.seconds;
  if (test.is_fuzz) object["exhausted"] = result.finding.covers_domain;
  add_move_counts(object, result);
  const std::uint64_t seed = search::plan_for(report.compilation.project.settings, test).seed;
  if (test.seed || seed != report.seed) object["seed"] = fmt::to_string(seed);
  if (!verdict.reason.empty()) object["reason"] = full_reason(sources, verdict);
  if (verdict.where) add_position(object["at"], sources, *verdict.where);
  if (verdict.counterexample && verdict.status == ir::Status::failed)
    add_counterexample(object, report, result, *verdict.counterexample);
  return object;
}

Json proof_json(const Report& report, const Proof& proof) {
  const ir::Test& test = proof.search.test;
  const ir::Verdict& verdict = proof.search.verdict();
  Json object{{"title", test.title}, {"theorem", proof.name}};
  add_position(object, report.compilation.sources, test.span);
  object["status"] = to_string(proof.standing);
  object["axioms"] = proof.axioms;
  object["assumes"] = proof.assumes;
  object["seconds"] = proof.seconds;
  object["cases"] = verdict.cases;
  object["unchanged"] = proof.is_remembered;
  if (!proof.hand_proof.empty()) object["hand_proof"] = proof.hand_proof;
  if (!proof.reason.empty()) object["reason"] = proof.reason;
  if (!proof.goal.empty()) object["goal"] = proof.goal;
  if (verdict.counterexample || proof.standing == Standing::refuted) {
    Json found;
    add_counterexample(found, report, proof.search, verdict.counterexample.value_or(ir::Example{}));
    object["failure"] = full_reason(report.compilation.sources, verdict);
    object["counterexample"] = found["counterexample"];
  }
  return object;
}

Json mutant_json(const Sources& sources, const MutantResult& result) {
  Json object;
  add_position(object, sources, result.mutant.span);
  object["change"] = result.mutant.change;
  object["status"] = result.killer ? "killed" : "survived";
  if (result.killer) object["killed_by"] = *result.killer;
  const strength::Diff diff = strength::diff_of(result.mutant, sources);
  object["before"] = diff.before;
  object["after"] = diff.after;
  if (const std::optional<Witness>& witness = result.witness) {
    object["difference"] = {{"scenario", witness->scenario},
                            {"start", witness->start},
                            {"calls", witness->difference.calls},
                            {"original", witness->difference.first},
                            {"mutant", witness->difference.second}};
  }
  return object;
}

Json coverage_json(const Compilation& c) {
  Json files = Json::array();
  const auto share = [](strength::Share part) {
    return Json{{"reached", part.reached}, {"all", part.all}};
  };
  for (const auto& [file, probes] : c.probes) {
    const strength::Coverage found = coverage_of(probes, *c.tally);
    files.push_back({{"file", c.sources[file].path()},
                     {"routines", share(found.routines)},
                     {"lines", share(found.lines)},
                     {"branches", share(found.branches)}});
  }
  return files;
}

}  // namespace

std::string json_text(const Report& report) {
  const Compilation& compilation = report.compilation;
  Json root;
  root["diagnostics"] = map_each(compilation.shown_diagnostics(), [&](const Diagnostic& found) {
    return diagnostic_json(compilation.sources, found);
  });
  if (report.problem) root["error"] = *report.problem;
  if (!report.notes.empty()) root["notes"] = report.notes;
  if (report.output) {
    root["output"] = {{"folder", compilation.project.output_dir.string()},
                      {"written", report.output->written},
                      {"unchanged", report.output->unchanged},
                      {"removed", report.output->removed}};
  }
  if (report.seed) root["seed"] = fmt::to_string(*report.seed);
  if (report.results) {
    root["results"] = map_each(
        *report.results, [&](const TestResult& result) { return result_json(report, result); });
  }
  if (report.results && compilation.tally) root["coverage"] = coverage_json(compilation);
  if (report.proofs) {
    root["results"] =
        map_each(*report.proofs, [&](const Proof& proof) { return proof_json(report, proof); });
  }
  if (report.mutation) {
    root["mutants"] = map_each(report.mutation->mutants, [&](const MutantResult& result) {
      return mutant_json(compilation.sources, result);
    });
    root["seconds"] = report.mutation->seconds;
  }
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cambrian::cli
