#include "cli/reproduce.h"

#include "cli/trace_test.h"
#include "search/replay_token.h"
#include "support/text.h"

namespace cambrian::cli {
namespace {

std::string shell_word(const std::string& text) {
  const bool is_plain = std::ranges::all_of(text, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view{"_-./"}.find(c) != std::string_view::npos;
  });
  return is_plain ? text : fmt::format("'{}'", replace_all(text, "'", "'\\''"));
}

/// An instance that fails in the same way once it is pasted into the property. Empty if none can.
std::string pasteable_instance(const Compilation& compilation, const TestResult& result) {
  const ir::Module& ir = compilation.ir;
  const ir::Test& test = result.test;
  const std::optional<ir::Example>& example = result.verdict().counterexample;
  if (!test.is_fuzz || !result.finding.failed_step || !example) return "";
  const ir::Inputs& inputs = example->inputs;
  const auto failed = test.steps.begin() + static_cast<std::ptrdiff_t>(*result.finding.failed_step);
  const bool is_in_range = std::any_of(failed, test.steps.end(), [](const ir::Step& step) {
    return step.as<ir::Draw>() != nullptr;
  });
  if (is_in_range) return "";
  // A `test` drops the `assume` that panics, so that takes a `fuzz` whose ranges hold one value.
  const bool needs_assumptions = failed->as<ir::Assume>() != nullptr;

  const auto written = [&](Span span) { return std::string{compilation.sources.text(span)}; };
  std::vector<std::string> bindings;
  std::vector<std::string> pins = map_each(test.own_pins, written);
  std::vector<std::string> context = map_each(test.own_context, written);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const ir::Input& input = test.inputs[i];
    const ir::TypeId type = ir[input.local].type;
    if (input.role != ir::Input::Role::parameter) {
      (input.role == ir::Input::Role::member ? pins : context)
          .push_back(fmt::format("{}: {}", input.name, ir::format_pin(ir, type, inputs[i])));
      continue;
    }
    const bool takes_range =
        ir[type].kind == ir::TypeKind::integer || ir[type].kind == ir::TypeKind::address;
    if (needs_assumptions && !takes_range) return "";
    const std::string value = ir::format_expression(ir, type, inputs[i]);
    bindings.push_back(needs_assumptions ? fmt::format("{0} in {1}..={1}", input.name, value)
                                         : fmt::format("{}: {}", input.name, value));
  }
  std::string text =
      fmt::format("{}{} \"counterexample\" {}", test.skips_from ? "#[skip_from] " : "",
                  needs_assumptions ? "fuzz" : "test", braced(bindings));
  if (!pins.empty()) text += " with " + braced(pins);
  if (!context.empty()) text += " ctx " + braced(context);
  return text;
}

}  // namespace

std::string braced(const std::vector<std::string>& entries) {
  constexpr std::size_t kLongestLine = 70;
  const std::string line = join(entries);
  if (line.size() > kLongestLine) return fmt::format("{{\n    {},\n}}", join(entries, ",\n    "));
  return entries.empty() ? "{}" : fmt::format("{{ {} }}", line);
}

std::string replay_command(const Report& report, const TestResult& result,
                           const ir::Example& example) {
  std::vector<std::string> words{"cambrian", "test"};
  if (const auto& file = report.options.project_file)
    append(words, std::array{std::string{"--project"}, *file});
  append(words, report.options.inputs);
  append(words, std::array{std::string{"--replay"},
                           search::replay_token(report.compilation.ir, result.test, example)});
  return join(map_each(words, shell_word), " ");
}

void write_pasteable(const Compilation& compilation, std::vector<TestResult>& results) {
  std::vector<TestResult*> traces;
  for (TestResult& result : results) {
    if (!result.test.is_invariant()) {
      result.pasteable = pasteable_instance(compilation, result);
    } else if (result.verdict().status == ir::Status::failed && result.finding.failed_step) {
      traces.push_back(&result);
    }
  }
  if (!traces.empty()) write_trace_tests(compilation, traces);
}

}  // namespace cambrian::cli
