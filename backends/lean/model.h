#pragma once

#include <functional>

#include "lean/names.h"
#include "support/writer.h"

namespace cambrian::lean {

/// The part of a program that a model can run.
struct Extent {
  Set<ir::EntityId> entities;
  Set<ir::RouteId> routes;
  bool compares_call_data = false;  ///< Whether an `expect effects` looks at arguments.

  void add(const ir::Module& ir, const ir::Case& test);
  /// Adds every entity, with all its routes and the getters that those can reach.
  void add_program(const ir::Module& ir);
};

/// The definitions of the namespace `Model`. Each is written when something first asks for its
/// name, so it follows those that it uses, and nothing unused is written.
class Model {
 public:
  Model(const ir::Module& module, const Sources& program, const Names& naming, Extent covered)
      : ir(module), sources(program), names(naming), extent(std::move(covered)) {}

  /// Has `write` define `name`, unless that is done. Returns the name.
  std::string define(std::string name, const std::function<void(Writer&)>& write);
  /// Repeats the comment that stands above a declaration.
  void write_comment(Writer& out, const ir::Declaration& declaration) const;
  /// What has been defined since the last call.
  std::string take_text() { return std::exchange(text_, {}); }

  const ir::Module& ir;
  const Sources& sources;
  const Names& names;
  Extent extent;

 private:
  Set<std::string> defined_;
  std::string text_;
};

}  // namespace cambrian::lean
