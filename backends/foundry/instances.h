#pragma once

#include "foundry/probe.h"

namespace cambrian::foundry {

/// How a harness reaches the instances of its case from outside: through their getters and routes
/// where it can, and else through a probe.
class Instances : public solidity::Surroundings {
 public:
  explicit Instances(solidity::Unit& unit) : unit_(unit), ir_(unit.ir()) {}

  /// The entities whose instances are instrumented in the case that is being written.
  void instrument(Set<ir::EntityId> entities) { instrumented_ = std::move(entities); }
  Probe& probe(ir::EntityId entity);

  Code read(Body& body, const solidity::Spot& spot, const solidity::Aspect& aspect) override;
  std::string block_field(ir::ContextField field) override;
  Code address_of(Body& body, ir::EntityId entity, const Codes& identity) override;
  Code query(Body& body, const ir::Expr& query, const Codes& operands) override;

  /// Labels an address as `E.address(identity)`, and gives it back.
  Code named(Body& body, ir::EntityId entity, const Code& address, const Codes& identity);
  /// A function of the test contract that decodes the reply of a route.
  std::string decoder(ir::RouteId route);

  /// What the test contract needs for all that.
  void write_functions(Writer& out);
  void write_probes(Writer& out);

 private:
  std::optional<Code> read_by_getter(Body& body, const solidity::Spot& spot,
                                     const solidity::Aspect& aspect);

  solidity::Unit& unit_;
  const ir::Module& ir_;
  Set<ir::EntityId> instrumented_;
  std::map<std::pair<ir::EntityId, solidity::Build>, Probe> probes_;
  Set<ir::RouteId> decoded_;
};

/// Whether a call of the route at the target might go deeper than `ir::kDeepestCall`.
bool may_nest_too_deep(const ir::Module& ir, ir::RouteId route, ir::ExprId target);

}  // namespace cambrian::foundry
