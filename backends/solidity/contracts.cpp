#include "solidity/contracts.h"

#include "solidity/entity.h"
#include "solidity/factory.h"

namespace cambrian::solidity {

std::vector<OutputFile> deployed_files(const Program& program) {
  const ir::Module& ir = program.ir;
  std::vector<OutputFile> files = map_each(ir.entities.ids(), [&](ir::EntityId id) {
    return entity_file(program, id, Build::deployed);
  });
  files.push_back(factory_file(program, {}));

  Unit unit(program, std::string{kTypesPath});
  Writer shared;
  for (const ir::EnumId id : ir.enums.ids()) {
    if (!ir[id].owner) write_enum(shared, unit, ir[id]);
  }
  shared.gap();
  for (const ir::SignalId id : ir.signals.ids()) {
    if (!ir[id].owner) write_signal(shared, unit, ir[id]);
  }
  if (!shared.text().empty()) files.push_back(unit.finish(shared.text()));
  return files;
}

std::vector<OutputFile> instrumented_files(const Program& program,
                                           const Set<ir::EntityId>& entities) {
  std::vector<OutputFile> files = map_each(
      entities, [&](ir::EntityId id) { return entity_file(program, id, Build::instrumented); });
  if (!entities.empty()) files.push_back(factory_file(program, entities));
  return files;
}

}  // namespace cambrian::solidity
