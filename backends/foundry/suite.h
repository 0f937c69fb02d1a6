#pragma once

#include "foundry/instances.h"
#include "foundry/project.h"

namespace cambrian::foundry {

/// A test, and what the project has decided about it.
struct Entry {
  const ir::Test& test;
  TestName& name;  ///< Receives the name that the test is given.
  /// The entities whose instances are instrumented in it.
  Set<ir::EntityId> instrumented;
};

/// The `X` of `test_X` and `invariant_X`, and what follows it for a tag.
std::string title_part(const ir::Test& test);
std::string tag_part(const ir::Test& test);

/// One file with one test contract.
class Suite {
 public:
  Suite(const solidity::Program& program, std::string path, std::string contract);

  solidity::Unit& unit() { return unit_; }
  Instances& instances() { return instances_; }
  /// The state variables of the contract, and its functions.
  Writer& state() { return state_; }
  Writer& out() { return out_; }

  /// Comes before anything is written for a test.
  void begin(const Entry& entry);
  /// The comment that says where the test comes from.
  void write_origin(const ir::Test& test);
  /// The first statements of a case.
  void write_opening(Body& body, const Entry& entry);
  [[nodiscard]] TestName name_of(std::string function) const;

  /// `base` is the contract of runtime/solidity that it extends, which `base_path` declares.
  OutputFile finish(std::string_view base_path, const std::string& base);

 private:
  void write_describe();

  const ir::Module& ir_;
  std::string path_;
  std::string contract_;
  solidity::Unit unit_;
  Instances instances_;
  Writer state_;
  Writer out_;
  Set<ir::SignalId> errors_;
};

}  // namespace cambrian::foundry
