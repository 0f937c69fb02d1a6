#pragma once

#include "solidity/functions.h"

/// Calls, errors and logs as the outside world sees them.
namespace cambrian::solidity {

/// A function of a contract's ABI.
struct External {
  std::string name;
  std::vector<ir::Local> parameters;
  std::optional<ir::TypeId> result;
  bool spreads_result = false;
  ir::Mutability mutability = ir::Mutability::writes;

  /// Whether solc would run out of stack on its parameters or results.
  [[nodiscard]] bool is_wide(const ir::Module& ir) const;
  [[nodiscard]] std::vector<ir::TypeId> parameter_types() const;
  [[nodiscard]] std::vector<Variable> results(Unit& unit) const;
  /// Such as ` view`, with its space.
  [[nodiscard]] std::string_view modifier() const;
  /// Such as `put(uint8,address)`.
  [[nodiscard]] std::string signature(const ir::Module& ir) const;
};

External external_route(const ir::Module& ir, ir::RouteId id);
/// Present only if the init route has parameters.
std::optional<External> external_initialize(const ir::Module& ir, ir::EntityId id);
External external_deploy(const ir::Module& ir, ir::EntityId id);
External external_predict(const ir::Module& ir, ir::EntityId id);

/// The function as an interface declares it.
std::string prototype(Unit& unit, const External& function);

/// A function to call.
struct Callee {
  External function;
  std::string declarer;      ///< A type that declares it. Without one, it goes by its signature.
  bool is_contract = false;  ///< Whether that type might accept payments.
  /// Set for `receive` and `fallback`, which have no selector.
  std::optional<std::string> fixed_data;
};
/// A route, as code calls it that does not know what lives at the address.
Callee callee_of(Unit& unit, ir::RouteId id);
/// A route of a contract that is known to be the entity's.
Callee own_callee_of(Unit& unit, ir::RouteId id);
Callee factory_callee(Unit& unit, External function);

Code encode_call(Body& body, const Callee& callee, const Codes& arguments);
Code decode_reply(Unit& unit, const External& function, const Code& reply);

/// Whether the target of a call is known to be a contract.
enum class Target : std::uint8_t { contract, unknown };
/// The call, as an expression whose value is the result. It passes a failure on.
Code call_out(Body& body, const Callee& callee, const Code& target, const Codes& arguments,
              const std::optional<Code>& value = std::nullopt, Target kind = Target::contract);
/// `E.address(identity)`, from a factory.
Code predicted(Body& body, const Code& factory, ir::EntityId entity, const Codes& identity);

std::vector<ir::Local> fields_of(const ir::Signal& signal);
/// The revert data of a declared error.
Code encode_error(Body& body, const ir::Signal& error, const Codes& arguments);
/// `name` is what the code calls the event.
void write_emit(Body& body, const ir::Signal& event, const std::string& name,
                const ir::Exprs& arguments);

}  // namespace cambrian::solidity
