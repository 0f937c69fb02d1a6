#pragma once

#include "solidity/storage.h"

namespace cambrian::foundry {

/// How a harness reaches its subject from outside: words through the getters, and pins and whole
/// maps through a *probe*, a contract with the same storage that briefly takes the subject's place.
class Subject : public solidity::Surroundings {
 public:
  using Code = solidity::Code;
  using Codes = solidity::Codes;

  Subject(solidity::Unit& unit, ir::EntityId entity)
      : unit_(unit), ir_(unit.ir()), entity_(entity) {}

  Code read(ir::MemberId member, const Codes& keys) override;
  std::string block_field(ir::ContextField field) override;
  std::string constant(ir::ConstantId id) override;
  std::string self() override { return "address(subject)"; }
  std::string factory() override { return "factory"; }
  Code query(solidity::Body& body, ir::RouteId route, const Codes& arguments) override;

  std::string probe_code();
  /// Works while the probe is in place.
  Code pin(ir::MemberId member, const Code& value);

  /// Functions of the test contract that read whole maps.
  void write_readers(Writer& out);
  void write_probe(Writer& out);

 private:
  // How a member's value goes to and from the probe.
  [[nodiscard]] bool travels_packed(ir::MemberId member) const;
  solidity::Variable in_transit(std::string name, ir::MemberId member);
  solidity::Code sent(ir::MemberId member, const solidity::Code& value);
  solidity::Code received(ir::MemberId member, const solidity::Code& value);

  std::string probe_name() { return unit_.name_for("the probe", ir_[entity_].name + "Probe"); }
  std::string accessor(std::string_view verb, ir::MemberId member);

  solidity::Unit& unit_;
  const ir::Module& ir_;
  ir::EntityId entity_;
  Set<ir::MemberId> pinned_;
  Set<ir::MemberId> read_whole_;
};

}  // namespace cambrian::foundry
