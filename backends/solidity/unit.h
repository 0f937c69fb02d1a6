#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "solidity/program.h"
#include "support/files.h"
#include "support/writer.h"

namespace cambrian::solidity {

/// A name and a Solidity type.
struct Variable {
  std::string name;
  std::string type;
  bool in_memory = false;

  [[nodiscard]] std::string located_type() const { return in_memory ? type + " memory" : type; }
};

inline Variable bytes_named(std::string name) {
  return {.name = std::move(name), .type = "bytes", .in_memory = true};
}

/// One Solidity file. It hands out names, and gathers the imports, structs and free functions that
/// its contracts turn out to need.
class Unit {
 public:
  Unit(const Program& program, std::string path);

  [[nodiscard]] const Program& program() const { return program_; }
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
  /// The type through which to call an entity whose code is not known.
  std::string interface(ir::EntityId id);
  /// A record, enum, event or error.
  std::string declared(const ir::Declaration& declaration);

  // types.cpp
  /// As a value of it is held on the stack or in memory.
  std::string type(ir::TypeId id);
  /// The enum that numbers the variants of a type.
  std::string tag_type(ir::TypeId id);
  std::string tag(ir::TypeId id, std::size_t variant);
  Variable variable(std::string name, ir::TypeId id);
  /// The members of the struct that holds a structure or a map.
  std::vector<Variable> fields(ir::TypeId id);
  /// A word or, at any other type, the default.
  std::string literal(ir::TypeId id, const Word& value);
  /// Writes the enum or struct of a type, with its tag.
  void write_type(Writer& out, ir::TypeId id, const std::string& name, const std::string& tag);
  /// Declares a struct, unless one with these fields and this purpose exists, and returns its name.
  std::string structure(const std::string& wish, const std::vector<Variable>& fields,
                        std::string_view purpose = "");

  /// Runs `write` the first time that `key` is seen, and adds its text after the contracts.
  void once(const std::string& key, const std::function<void(Writer&)>& write);

  /// The file, with `contracts` as its main text.
  [[nodiscard]] OutputFile finish(std::string_view contracts) const;

 private:
  std::string import_as_written(const std::string& path, const std::string& name, bool is_ours);
  Anonymous anonymous(ir::TypeId id);

  const Program& program_;
  std::string path_;
  NameScope names_;
  Set<std::string> reserved_;
  Set<std::string> locals_;
  Map<std::string, std::string> names_by_key_;
  Map<std::string, std::string> structures_;
  Map<std::string, Anonymous> anonymous_;
  Set<std::string> written_;
  std::map<std::string, std::map<std::string, std::string>> imports_;
  Writer structs_;
  Writer helpers_;
};

/// Writes `head(items)tail`, with one item on each line if that is too long.
std::string fit(std::string_view head, const std::vector<std::string>& items,
                std::string_view tail = "");

}  // namespace cambrian::solidity
