#include <nlohmann/json.hpp>

#include "cli/report.h"
#include "cli/reproduce.h"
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

void add_counterexample(Json& object, const Report& report, const TestResult& result,
                        const ir::Inputs& inputs) {
  const ir::Module& ir = report.compilation.ir;
  object["replay"] = search::replay_token(ir, result.test, inputs);
  object["shrink_steps"] = result.finding.shrink_steps;
  object["saved"] = result.is_from_first_cases && !report.options.replay;
  Json example{{"inputs", Json::object()}, {"calls", result.finding.calls}};
  for (const auto& [name, value] : ir::named_inputs(ir, result.test, inputs))
    example["inputs"][name] = value;
  const std::string instance = pasteable_instance(report.compilation, result, inputs);
  if (!instance.empty()) example["test"] = instance;
  object["counterexample"] = std::move(example);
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
  if (test.seed) object["seed"] = fmt::to_string(*test.seed);
  if (!verdict.reason.empty()) object["reason"] = full_reason(sources, verdict);
  if (verdict.where) add_position(object["at"], sources, *verdict.where);
  if (verdict.counterexample && verdict.status == ir::Status::failed)
    add_counterexample(object, report, result, *verdict.counterexample);
  return object;
}

}  // namespace

std::string json_text(const Report& report) {
  const Compilation& compilation = report.compilation;
  Json root;
  root["diagnostics"] = map_each(compilation.diagnostics.sorted(), [&](const Diagnostic& found) {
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
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cambrian::cli
