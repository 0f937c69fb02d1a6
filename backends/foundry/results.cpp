#include "foundry/results.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "ir/walk.h"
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

/// Notes the value in an entry such as `a = 1`.
void read_input(std::string_view entry, const ir::Module& ir, const std::vector<ir::Input>& inputs,
                ir::Inputs& values) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string head = inputs[i].name + " = ";
    if (!entry.starts_with(head)) continue;
    if (auto value = ir::parse_value(ir, ir[inputs[i].local].type, entry.substr(head.size())))
      values[i] = std::move(*value);
  }
}

/// An input that is never drawn, because a range failed first, keeps this value.
ir::Inputs defaults_of(const ir::Module& ir, const std::vector<ir::Input>& inputs) {
  return map_each(inputs,
                  [&](const ir::Input& input) { return ir::default_of(ir, ir[input.local].type); });
}

/// What the log of an invariant says of its last trace, and of those before it.
class Trace {
 public:
  Trace(const ir::Module& ir, const ir::Test& test, const Json& lines) : ir_(ir), test_(test) {
    start();
    for (const Json& line : lines) {
      if (line.is_string()) read(line.get_ref<const std::string&>());
    }
  }

  [[nodiscard]] const ir::Example& example() const { return example_; }

  /// Foundry runs the last trace of a campaign that passes a second time, for its log.
  [[nodiscard]] std::vector<ir::MoveCounts> counts(bool is_repeat) const {
    std::vector<ir::MoveCounts> all;
    all.reserve(test_.actions.size());
    for (std::size_t i = 0; i < own_.size(); i += kEndings.size()) {
      const auto at = [&](std::size_t ending) {
        return earlier_[i + ending] + (is_repeat ? 0 : own_[i + ending]);
      };
      all.push_back({.completed = at(0), .reverted = at(1), .skipped = at(2), .rejected = at(3)});
    }
    return all;
  }

 private:
  static constexpr std::array<std::string_view, 4> kEndings{"completed", "reverted", "skipped",
                                                            "rejected"};

  void start() {
    example_ = {.inputs = defaults_of(ir_, test_.inputs)};
    own_.assign(kEndings.size() * test_.actions.size(), 0);
    earlier_ = own_;
  }

  /// The counts are an ABI-encoded array, in hexadecimal.
  void read_tally(std::string_view digits) {
    constexpr std::size_t kWord = Word::kBits / 4;
    for (std::size_t i = 0; i < earlier_.size() && (i + 3) * kWord <= digits.size(); ++i)
      earlier_[i] = Word::parse(digits.substr((i + 2) * kWord, kWord), 16).value_or(0).low();
  }

  void read(std::string_view line) {
    constexpr std::string_view kTally = "tally 0x";
    constexpr std::string_view kAction = "action ";
    std::vector<ir::Move>& moves = example_.moves;
    line = trim(line);
    const auto* const ending = std::ranges::find(kEndings, line);
    if (line == "start") {
      start();
    } else if (line.find(" = ") != std::string_view::npos) {
      moves.empty()
          ? read_input(line, ir_, test_.inputs, example_.inputs)
          : read_input(line, ir_, test_.actions[moves.back().action].inputs, moves.back().inputs);
    } else if (line.starts_with(kTally)) {
      read_tally(line.substr(kTally.size()));
    } else if (line.starts_with(kAction)) {
      std::size_t action = test_.actions.size();
      std::from_chars(line.begin() + kAction.size(), line.end(), action);
      if (action < test_.actions.size())
        moves.push_back(
            {.action = action, .inputs = defaults_of(ir_, test_.actions[action].inputs)});
    } else if (ending != kEndings.end() && !moves.empty()) {
      ++own_[(moves.back().action * kEndings.size()) + (ending - kEndings.begin())];
      if (line == kEndings.back()) moves.pop_back();
    }
  }

  const ir::Module& ir_;
  const ir::Test& test_;
  ir::Example example_;
  std::vector<std::uint64_t> earlier_;
  std::vector<std::uint64_t> own_;
};

/// Any failure but one that names a step is no counterexample.
void read_mishap(std::string_view reason, ir::Verdict& verdict) {
  const auto says = [&](std::string_view words) {
    return reason.find(words) != std::string_view::npos;
  };
  if (says("rejected too many inputs") || says("FOUNDRY::ASSUME")) {
    verdict.status = Status::gave_up;
    verdict.reason = "too many cases were rejected";
  } else {
    verdict.reason = fmt::format("forge failed: {}", reason);
  }
}

void read_failure(std::string_view reason, const ir::Module& ir, const Sources& sources,
                  const ir::Test& test, ir::Verdict& verdict) {
  std::size_t label_size = 0;
  for (const ir::Step* const step : ir::all_steps(test)) {
    const std::string label = ir::step_label(sources, step->span) + ": ";
    if (label.size() <= label_size || !reason.starts_with(label)) continue;
    label_size = label.size();
    verdict.where = step->span;
  }
  const std::vector<std::string_view> parts = split(reason.substr(label_size), "; inputs: ");
  // Gas may run out before any step has named itself.
  if (parts[0].ends_with("the case is exhausted")) {
    verdict.reason = ir::kExhausted;
    return;
  }
  if (!verdict.where) {
    read_mishap(reason, verdict);
    return;
  }
  verdict.status = Status::failed;
  verdict.reason = parts[0];
  verdict.counterexample = {.inputs = defaults_of(ir, test.inputs)};
  for (const std::string_view entry : split(parts.size() > 1 ? parts[1] : "", "; "))
    read_input(entry, ir, test.inputs, verdict.counterexample->inputs);
  verdict.calls += ir::count_calls(test, verdict.where);
  ++verdict.cases;
}

void read_trace(const Json& result, const ir::Module& ir, const ir::Test& test,
                ir::Verdict& verdict) {
  const Trace trace(ir, test, result.value("decoded_logs", Json::array()));
  const bool passed = verdict.status == Status::passed;
  if (verdict.counterexample && test.is_fuzz) verdict.counterexample = trace.example();
  verdict.moves = trace.counts(passed && test.is_fuzz);
  verdict.calls = 0;
  verdict.rejected = 0;
  for (std::size_t i = 0; i < test.actions.size(); ++i) {
    const ir::MoveCounts& counts = verdict.moves[i];
    const auto is_call = [](const ir::Step& step) { return step.as<ir::Call>() != nullptr; };
    if (std::ranges::any_of(test.actions[i].steps, is_call))
      verdict.calls += counts.completed + counts.reverted;
    *verdict.rejected += counts.rejected;
  }
  if (passed && test.is_fuzz && verdict.calls == 0) {
    verdict.status = Status::gave_up;
    verdict.reason = "no route was ever called";
  }
}

std::string text_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

ir::Verdict read_verdict(const Json& result, const ir::Module& ir, const Sources& sources,
                         const ir::Test& test) {
  const bool passed = text_at(result, "status") == "Success";
  const Json::json_pointer runs(test.is_invariant() ? "/kind/Invariant/runs" : "/kind/Fuzz/runs");
  ir::Verdict verdict{.cases = result.value(runs, std::uint64_t{passed && !test.is_fuzz ? 1U : 0U}),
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
  if (test.is_invariant()) read_trace(result, ir, test, verdict);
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
