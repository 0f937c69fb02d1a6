#pragma once

#include "solidity/abi.h"

namespace cambrian::foundry {

using solidity::Body;
using solidity::Code;
using solidity::Codes;

/// A contract with the storage of one build of an entity. It takes an instance's place for a
/// moment, to write pins and to read what no getter shows.
class Probe {
 public:
  Probe(solidity::Unit& unit, ir::EntityId entity, solidity::Build build);

  Code read(Body& body, const solidity::Spot& spot, const solidity::Aspect& aspect);

  /// Puts the probe in place, and returns the variable that keeps the instance's own code.
  Code enter(Body& body, const Code& instance);
  /// Works while the probe is in place.
  void pin(Body& body, const Code& instance, ir::MemberId member, const Code& value);
  static void leave(Body& body, const Code& instance, const Code& own_code);

  /// Functions of the test contract.
  void write_readers(Writer& out);
  void write_contract(Writer& out);

 private:
  /// Reads one aspect of all the spots that differ only in their operands.
  struct Accessor {
    solidity::Spot spot;
    solidity::Aspect aspect;
    solidity::External function;  ///< Of the probe.
    std::string reader;           ///< Of the test contract.
  };

  Accessor accessor_for(const solidity::Spot& spot, const solidity::Aspect& aspect);
  solidity::External setter(ir::MemberId member);
  [[nodiscard]] solidity::Callee callee(const solidity::External& function) const;

  solidity::Unit& unit_;
  const ir::Module& ir_;
  ir::EntityId entity_;
  solidity::Build build_;
  std::string name_;
  Map<std::string, Accessor> accessors_;
  Set<ir::MemberId> pinned_;
};

}  // namespace cambrian::foundry
