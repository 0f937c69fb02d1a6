#include "foundry/harness.h"

#include "foundry/config.h"
#include "foundry/draws.h"
#include "foundry/invariants.h"
#include "foundry/steps.h"
#include "foundry/support.h"

namespace cambrian::foundry {
namespace {

void write_case(Suite& suite, const Entry& entry, const Settings& settings) {
  const ir::Test& test = entry.test;
  Writer& out = suite.out();
  suite.write_origin(test);
  if (test.is_fuzz && test.runs) {
    out.line("/// forge-config: default.fuzz.runs = {}", *test.runs);
    out.line("/// forge-config: default.fuzz.max_test_rejects = {}",
             rejection_limit(settings, *test.runs));
  }
  if (test.is_fuzz && test.seed)
    out.line("/// forge-config: default.fuzz.seed = {}", seed_text(*test.seed));
  const solidity::Signature signature{
      .name = entry.name.function,
      .parameters = fuzz_parameters(suite.unit(), test.steps, test.inputs),
      .attributes = "public reported",
      .takes_struct = test.inputs.size() > solidity::kMostArguments,
      .struct_prefix = "Case"};
  write_function(out, suite.unit(), suite.instances(), signature,
                 [&](Body& body, const Codes& parameters) {
                   suite.write_opening(body, entry);
                   write_steps(body, suite.instances(),
                               {.steps = test.steps, .inputs = test.inputs}, parameters);
                 });
}

}  // namespace

OutputFile harness_file(const solidity::Program& program, ir::EntityId subject,
                        const std::vector<Entry>& entries, const Settings& settings) {
  const std::string& entity = program.ir[subject].name;
  Suite suite(program, fmt::format("test/{}.t.sol", entity), entity + "Test");
  for (const Entry& entry : entries) {
    entry.name = suite.name_of(suite.unit().claim((entry.test.is_fuzz ? "testFuzz_" : "test_") +
                                                  title_part(entry.test) + tag_part(entry.test)));
  }
  for (const Entry& entry : entries) {
    suite.begin(entry);
    entry.test.is_invariant() ? write_script(suite, entry) : write_case(suite, entry, settings);
  }
  return suite.finish(kHarnessPath, "Harness");
}

}  // namespace cambrian::foundry
