#include "solidity/contracts.h"

#include "solidity/declarations.h"
#include "solidity/entity.h"
#include "solidity/factory.h"

namespace cambrian::solidity {

std::vector<OutputFile> deployed_files(const Program& program) {
  std::vector<OutputFile> files;
  for (const ir::EntityId id : program.ir.entities.ids()) {
    if (!program.import_of(id)) files.push_back(entity_file(program, id, Build::deployed));
  }
  files.push_back(factory_file(program, {}));

  Unit unit(program, std::string{kTypesPath});
  Writer shared;
  write_declarations(shared, unit, std::nullopt);
  for (const auto& [key, named] : program.shared) {
    shared.gap();
    unit.write_type(shared, named.type, named.name, named.tag);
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
