#include "foundry/results.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "support/text.h"

namespace cambrian::foundry {
namespace {

using Json = nlohmann::json;
using ir::Status;

/// Reads such text as `1ms 583µs 773ns`.
double seconds_in(std::string_view duration) {
  const Map<std::string_view, double> units{{"h", 3600},  {"m", 60},    {"s", 1},    {"ms", 1e-3},
                                            {"µs", 1e-6}, {"us", 1e-6}, {"ns", 1e-9}};
  double seconds = 0;
  for (const std::string_view part : split(duration, " ")) {
    double amount = 0;
    const char* const unit = std::from_chars(part.begin(), part.end(), amount).ptr;
    if (const auto found = units.find({unit, part.end()}); found != units.end())
      seconds += amount * found->second;
  }
  return seconds;
}

/// Reads `a = 1; b = 2`. An input that was never drawn, because a range failed first, stays zero.
ir::Inputs read_inputs(std::string_view text, const ir::Module& ir, const ir::Test& test) {
  ir::Inputs inputs(test.inputs.size());
  for (const std::string_view entry : split(text, "; ")) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const std::string head = test.inputs[i].name + " = ";
      if (!entry.starts_with(head)) continue;
      inputs[i] = ir::parse_value(ir, ir[test.inputs[i].local].type, entry.substr(head.size()))
                      .value_or(ir::Value{});
    }
  }
  return inputs;
}

void read_failure(std::string_view reason, const ir::Module& ir, const Sources& sources,
                  const ir::Test& test, ir::Verdict& verdict) {
  std::size_t label_size = 0;
  for (const ir::Step& step : test.steps) {
    const std::string label = ir::step_label(sources, step.span) + ": ";
    if (label.size() <= label_size || !reason.starts_with(label)) continue;
    label_size = label.size();
    verdict.where = step.span;
  }
  if (!verdict.where) {
    const bool gave_up =
        test.is_fuzz && reason.find("rejected too many inputs") != std::string_view::npos;
    verdict.status = gave_up ? Status::gave_up : Status::error;
    verdict.reason =
        gave_up ? "too many cases were rejected" : fmt::format("forge failed: {}", reason);
    return;
  }
  const std::vector<std::string_view> parts = split(reason.substr(label_size), "; inputs: ");
  verdict.status = Status::failed;
  verdict.reason = parts[0];
  verdict.counterexample = read_inputs(parts.size() > 1 ? parts[1] : "", ir, test);
  verdict.calls += ir::count_calls(test, verdict.where);
  ++verdict.cases;
}

std::string text_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

ir::Verdict read_verdict(const Json& result, const ir::Module& ir, const Sources& sources,
                         const ir::Test& test) {
  const bool passed = text_at(result, "status") == "Success";
  ir::Verdict verdict{.cases = result.value("/kind/Fuzz/runs"_json_pointer,
                                            std::uint64_t{passed && !test.is_fuzz ? 1U : 0U}),
                      .seconds = seconds_in(text_at(result, "duration"))};
  if (!test.is_fuzz) verdict.rejected = 0;
  verdict.calls = verdict.cases * ir::count_calls(test);
  if (!passed) {
    read_failure(text_at(result, "reason"), ir, sources, test, verdict);
  } else if (verdict.cases == 0) {
    verdict.reason = "forge ran no case";
  } else {
    verdict.status = Status::passed;
  }
  return verdict;
}

}  // namespace

std::optional<std::vector<ir::Verdict>> read_results(std::string_view output, const ir::Module& ir,
                                                     const Sources& sources,
                                                     const std::vector<TestName>& names) {
  const Json report = Json::parse(output, nullptr, false);
  if (!report.is_object()) return std::nullopt;
  Map<std::string, const Json*> results;
  for (const auto& [suite, contents] : report.items()) {
    if (!contents.contains("test_results")) return std::nullopt;
    for (const auto& [signature, result] : contents["test_results"].items()) {
      results[fmt::format("{} {}", suite, signature.substr(0, signature.find('(')))] = &result;
    }
  }
  std::vector<ir::Verdict> verdicts;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto result = results.find(fmt::format("{} {}", names[i].suite, names[i].function));
    const auto set_up = results.find(names[i].suite + " setUp");
    if (result != results.end()) {
      verdicts.push_back(read_verdict(*result->second, ir, sources, ir.tests[i]));
    } else if (set_up != results.end()) {
      verdicts.push_back(
          {.reason = "forge failed in setUp: " + text_at(*set_up->second, "reason")});
    } else {
      verdicts.push_back({.reason = "forge did not run this test"});
    }
  }
  return verdicts;
}

}  // namespace cambrian::foundry
