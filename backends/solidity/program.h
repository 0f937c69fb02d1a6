#pragma once

#include <string>

#include "solidity/tracking.h"
#include "support/name_scope.h"

namespace cambrian::solidity {

inline constexpr std::string_view kTypesPath = "src/CambrianTypes.sol";
inline constexpr std::string_view kFactoryPath = "src/CambrianFactory.sol";

/// Whether the files that `@solidity_import` names can be counted on.
enum class Imports : std::uint8_t { kept, replaced };

/// Which contract runs an entity.
enum class Build : std::uint8_t {
  deployed,      ///< The one in src/.
  instrumented,  ///< For tests: it tracks every key, and can skip `from` clauses.
};

/// The struct of an `Option`, a tuple or a map in memory, which the language leaves unnamed.
struct Anonymous {
  ir::TypeId type{};
  std::string name;
  std::string tag;  ///< The enum of an `Option`.
};

/// What all the files of one build share.
struct Program {
  Program(const ir::Module& module, const Sources& all_sources, Imports chosen);

  /// The file that declares an extern entity, if that is not ours to do.
  [[nodiscard]] std::optional<std::string> import_of(ir::EntityId id) const {
    return imports == Imports::kept ? ir[id].solidity_import : std::nullopt;
  }

  [[nodiscard]] const Tracking& tracking(Build build) const {
    return build == Build::deployed ? tracked_keys : all_keys;
  }

  const ir::Module& ir;
  const Sources& sources;
  Imports imports;
  Tracking tracked_keys;
  Tracking all_keys;
  NameScope top_level;  ///< The names at file scope in src/, which other generated names avoid.
  Map<ir::EntityId, std::string> interfaces;  ///< Not every entity has one.
  Map<ir::EntityId, std::string> libraries;   ///< Each holds an entity's creation code.
  /// By `type_key`: those that cross files, and so are declared once for all.
  Map<std::string, Anonymous> shared;
};

std::string source_path(const ir::Entity& entity);

}  // namespace cambrian::solidity
