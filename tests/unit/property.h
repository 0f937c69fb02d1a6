#pragma once

#include <gmock/gmock.h>

#include "search/tester.h"
#include "support/text.h"
#include "testing/workspace.h"

namespace cambrian::search {

inline constexpr std::string_view kBox = R"(
entity Box {
  routes { put(k: u8, v: u32) where k != 200 : throw 1 => [] }
  m_items: HashMap<u8, u32> { in put(k, v) => m_items.insert(k, v) }
}
)";
inline constexpr Plan kPlan{.seed = 1, .runs = 2000, .max_size = 100, .max_local_rejects = 1024};

/// The first test of a program that also holds `Box`, ready to run.
struct Property {
  explicit Property(std::string_view text) {
    testing::compile_source(fmt::format("{}{}", kBox, text), compiled);
  }

  [[nodiscard]] const ir::Test& test() const { return compiled.ir.tests[0]; }

  [[nodiscard]] Finding run(Plan plan = kPlan, std::uint64_t budget = 100'000) const {
    Control control;
    plan.depth = plan_for({}, test()).depth;
    return Tester(compiled.ir, test(), control).run(plan, budget);
  }

  /// Such as `n=1 put(k=2 v=3)`. Addresses lose their leading zeros.
  [[nodiscard]] std::string inputs(const Finding& found) const {
    const auto listed = [&](const std::vector<ir::Input>& inputs, const ir::Inputs& values) {
      return map_each(ir::named_inputs(compiled.ir, inputs, values), [](const auto& input) {
        return input.first + '=' + replace_all(input.second, "0x" + std::string(38, '0'), "0x");
      });
    };
    const ir::Example example = found.verdict.counterexample.value_or(ir::Example{});
    std::vector<std::string> parts = listed(test().inputs, example.inputs);
    for (const ir::Move& move : example.moves) {
      const ir::Action& action = test().actions[move.action];
      parts.push_back(
          fmt::format("{}({})", action.name, join(listed(action.inputs, move.inputs), " ")));
    }
    return join(parts, " ");
  }

  cli::Compilation compiled;
};

inline void expect_minimum(std::string_view text, std::string_view minimum) {
  const Property property(text);
  for (Plan plan = kPlan; plan.seed <= 10; ++plan.seed) {
    EXPECT_EQ(property.inputs(property.run(plan)), minimum) << "seed " << plan.seed;
  }
}

}  // namespace cambrian::search
