#include "foundry/project.h"

#include "foundry/config.h"
#include "foundry/harness.h"
#include "foundry/invariants.h"
#include "foundry/support.h"
#include "ir/reach.h"
#include "solidity/contracts.h"
#include "support/text.h"

namespace cambrian::foundry {
namespace {

/// The entities whose deployed build cannot serve the test.
Set<ir::EntityId> to_instrument(const solidity::Program& program, const ir::Test& test) {
  if (test.skips_from) return ir::reach_of(program.ir, test).entities;
  return program.tracked_keys.short_of(program.ir, solidity::Tracking::needed_by(program.ir, test));
}

/// Some file systems take a long name amiss, or two that differ only in case for one.
std::string campaign_name(const ir::Module& ir, const ir::Test& test, NameScope& lower_cased) {
  constexpr std::size_t kLongest = 200;
  const std::string entity = test.has_several_instances ? "" : ir[test.subject].name + '_';
  const std::string name =
      ("Invariant_" + entity + title_part(test) + tag_part(test)).substr(0, kLongest);
  return name + lower_cased.claim(lower_case(name)).substr(name.size());
}

}  // namespace

Project generate(const ir::Module& ir, const Sources& sources, const Settings& settings,
                 Audience audience) {
  const solidity::Program program(
      ir, sources,
      audience == Audience::user ? solidity::Imports::kept : solidity::Imports::replaced);
  Project project{.files = solidity::deployed_files(program),
                  .tests = std::vector<TestName>(ir.tests.size())};
  project.files.push_back({.path = "foundry.toml", .text = config_text(settings)});

  // One factory deploys all the instrumented builds, for whichever test needs any.
  const auto needs =
      map_each(ir.tests, [&](const ir::Test& test) { return to_instrument(program, test); });
  Set<ir::EntityId> instrumented;
  for (const Set<ir::EntityId>& need : needs) instrumented.insert(need.begin(), need.end());

  Map<ir::EntityId, std::vector<Entry>> by_subject;
  NameScope campaigns;
  for (const ir::EntityId id : ir.own_entities()) campaigns.reserve(lower_case(ir[id].name));
  for (std::size_t i = 0; i < ir.tests.size(); ++i) {
    const ir::Test& test = ir.tests[i];
    const Entry entry{.test = test,
                      .name = project.tests[i],
                      .instrumented = needs[i].empty() ? needs[i] : instrumented};
    if (test.is_invariant() && test.is_fuzz) {
      project.files.push_back(
          campaign_file(program, entry, campaign_name(ir, test, campaigns), audience));
    } else {
      by_subject[test.subject].push_back(entry);
    }
  }
  for (const auto& [subject, entries] : by_subject)
    project.files.push_back(harness_file(program, subject, entries, settings));
  append(project.files, solidity::instrumented_files(program, instrumented));
  append(project.files, support_files(project.files));
  return project;
}

}  // namespace cambrian::foundry
