#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "ir/module.h"
#include "support/files.h"
#include "support/name_scope.h"
#include "support/writer.h"

namespace cambrian::solidity {

inline constexpr std::string_view kTypesPath = "src/CambrianTypes.sol";
inline constexpr std::string_view kFactoryPath = "src/CambrianFactory.sol";

/// What all the files of one build share.
struct Program {
  Program(const ir::Module& module, const Sources& all_sources);

  const ir::Module& ir;
  const Sources& sources;
  NameScope top_level;  ///< The public names at file scope, which generated names avoid.
  Set<ir::EntityId> typed_addresses;  ///< The `E` of each `Address<E>` in a member or a route.
};

std::string source_path(const ir::Entity& entity);

/// A name and a Solidity type.
struct Variable {
  std::string name;
  std::string type;
  bool in_memory = false;

  [[nodiscard]] std::string located_type() const { return in_memory ? type + " memory" : type; }
};

/// One Solidity file. It hands out names, and gathers the imports, structs and free functions that
/// its contracts turn out to need.
class Unit {
 public:
  Unit(const Program& program, std::string path);

  [[nodiscard]] const ir::Module& ir() const { return program_.ir; }
  [[nodiscard]] const Sources& sources() const { return program_.sources; }
  [[nodiscard]] const NameScope& top_level() const { return program_.top_level; }
  [[nodiscard]] const NameScope& names() const { return names_; }

  /// Keeps a name for a contract of this file. An import that it would hide gets an alias.
  void reserve(const std::string& name);
  /// A new name for something of this file, which no local hides.
  std::string claim(std::string_view wish);
  void note_local(const std::string& name) { locals_.insert(name); }
  /// Claims a name the first time that `key` is seen, and gives the same one after that.
  std::string name_for(const std::string& key, std::string_view wish);

  /// What this file calls a name that `path` declares.
  std::string import(std::string_view path, const std::string& name);
  std::string entity(ir::EntityId id);
  /// An enum, event or error.
  std::string declared(const ir::Declaration& declaration);
  std::string type(ir::TypeId id);
  Variable variable(std::string name, ir::TypeId id);
  std::string literal(ir::TypeId id, const Word& value);

  /// Declares a struct, unless one with these fields exists, and returns its name.
  std::string structure(const std::string& wish, const std::vector<Variable>& fields);
  /// Runs `write` the first time that `key` is seen, and adds its text after the contracts.
  void once(const std::string& key, const std::function<void(Writer&)>& write);

  /// The file, with `contracts` as its main text.
  [[nodiscard]] OutputFile finish(std::string_view contracts) const;

 private:
  const Program& program_;
  std::string path_;
  NameScope names_;
  Set<std::string> reserved_;
  Set<std::string> locals_;
  Map<std::string, std::string> names_by_key_;
  Map<std::string, std::string> structures_;
  Set<std::string> written_;
  std::map<std::string, std::map<std::string, std::string>> imports_;
  Writer structs_;
  Writer helpers_;
};

/// Writes `head(items)tail`, with one item on each line if that is too long.
std::string fit(std::string_view head, const std::vector<std::string>& items,
                std::string_view tail = "");

}  // namespace cambrian::solidity
