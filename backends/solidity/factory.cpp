#include "solidity/factory.h"

#include "solidity/contracts.h"
#include "solidity/declarations.h"
#include "solidity/dispatch.h"
#include "solidity/entity.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

/// What the texts below declare, variables included.
constexpr std::string_view kNames =
    "Deployed owner isDeployed skipsFrom skipFromClauses createInstance addressFor creationCode "
    "initCode endowment created reason";

constexpr std::string_view kState = R"(event Deployed(string entityType, address instance);

/// The account that created the factory.
address public owner;
/// Whether this factory created an address.
mapping(address => bool) public isDeployed;)";

constexpr std::string_view kSwitch = R"(/// Whether every `from` clause succeeds.
bool public skipsFrom;

function skipFromClauses() external {
    skipsFrom = true;
})";

constexpr std::string_view kConstructor = R"(constructor() {
    owner = msg.sender;
})";

constexpr std::string_view kHelpers =
    R"(/// An instance counts as deployed before its init route runs, so that route can deploy too.
function createInstance(bytes memory initCode, uint256 endowment) private returns (address created) {
    require(msg.sender == owner || isDeployed[msg.sender], "CambrianFactory: unauthorized");
    created = addressFor(initCode);
    require(!isDeployed[created]);
    isDeployed[created] = true;
    assembly ("memory-safe") {
        if iszero(create2(endowment, add(initCode, 32), mload(initCode), 0)) {
            let reason := mload(0x40)
            returndatacopy(reason, 0, returndatasize())
            revert(reason, returndatasize())
        }
    }
}

/// The address that CREATE2 gives this code with salt 0.
function addressFor(bytes memory initCode) private view returns (address) {
    return address(uint160(uint256(keccak256(abi.encodePacked(hex"ff", this, bytes32(0), keccak256(initCode))))));
})";

class FactoryWriter {
 public:
  FactoryWriter(const Program& program, const Set<ir::EntityId>& instrumented)
      : program_(program),
        ir_(program.ir),
        instrumented_(instrumented),
        unit_(program, std::string{instrumented.empty() ? kFactoryPath : kInstrumentedFactoryPath}),
        dispatch_(unit_, nothing_) {}

  OutputFile run() {
    const bool is_real = instrumented_.empty();
    const std::vector<ir::EntityId> entities = ir_.own_entities();
    for (const std::string_view name : split(kNames, " ")) unit_.reserve(std::string{name});
    if (!is_real) unit_.reserve(std::string{kInstrumentedFactory});
    for (const ir::EntityId id : entities) {
      unit_.reserve(external_deploy(ir_, id).name);
      unit_.reserve(external_predict(ir_, id).name);
    }
    if (is_real) write_interface(entities);
    out_.gap();
    out_.lines(
        is_real
            ? "/// Creates each instance at an address that depends only on its entity and "
              "identity."
            : "/// A test puts this code in place of the factory's to get instrumented instances.");
    {
      const auto contract =
          out_.block("contract {}", is_real ? "CambrianFactory" : kInstrumentedFactory);
      out_.lines(kState);
      out_.gap();
      out_.lines(is_real ? kConstructor : kSwitch);
      for (const ir::EntityId id : entities) {
        write_deploy(id);
        write_predict(id);
      }
      dispatch_.write_fallback(out_, {}, false);
      out_.gap();
      out_.lines(kHelpers);
    }
    for (const ir::EntityId id : entities) {
      if (is_real || instrumented_.contains(id)) write_library(id);
    }
    return unit_.finish(out_.text());
  }

 private:
  void write_interface(const std::vector<ir::EntityId>& entities) {
    const auto block = out_.block("interface ICambrianFactory");
    for (const ir::EntityId id : entities) {
      out_.lines(prototype(unit_, external_deploy(ir_, id)));
      out_.lines(prototype(unit_, external_predict(ir_, id)));
    }
  }

  std::string contract(ir::EntityId id) {
    const ContractName name = contract_name(
        program_, id, instrumented_.contains(id) ? Build::instrumented : Build::deployed);
    return unit_.import(name.path, name.name);
  }

  std::string library(ir::EntityId id) {
    if (!instrumented_.contains(id)) return unit_.import(kFactoryPath, program_.libraries.at(id));
    return unit_.name_for(fmt::format("library {}", index_of(id)),
                          ir_[id].name + "InstrumentedCode");
  }

  void write_library(ir::EntityId id) {
    out_.gap();
    out_.line("/// Keeps the code of {} out of the factory, whose size is limited.", ir_[id].name);
    const auto block = out_.block("library {}", library(id));
    const auto function =
        out_.block("function creationCode() external pure returns (bytes memory)");
    out_.line("return type({}).creationCode;", contract(id));
  }

  Code init_code(Body& body, ir::EntityId id, const Codes& identity) {
    std::vector<ir::Local> parameters = external_predict(ir_, id).parameters;
    const Code factory{.text = "address(this)"};
    Code arguments;
    if (identity_handover(ir_, id) == Handover::encoded) {
      const Code packed =
          body.declare(bytes_named("identity"), encoded(unit_, "Identity", parameters, identity));
      arguments = call("abi.encode", {factory, packed});
    } else {
      parameters.insert(parameters.begin(), {.name = "factory", .type = ir::kAddress});
      arguments = encoded(unit_, "Identity", parameters, with_first(factory, identity));
    }
    return call("bytes.concat", {call(library(id) + ".creationCode", {}),
                                 body.declare(bytes_named("arguments"), arguments)});
  }

  void write_predict(ir::EntityId id) {
    out_.gap();
    dispatch_.write(out_, external_predict(ir_, id), {}, [&](Body& body, const Codes& identity) {
      body.write_return(ir::kAddress, call("addressFor", {init_code(body, id, identity)}));
    });
  }

  void write_deploy(ir::EntityId id) {
    const std::optional<External> initialize = external_initialize(ir_, id);
    const bool pays_initialize = initialize && initialize->mutability == ir::Mutability::payable;
    const Code value{.text = "msg.value"};
    out_.gap();
    dispatch_.write(out_, external_deploy(ir_, id), {}, [&](Body& body, const Codes& parameters) {
      const auto split = parameters.begin() + static_cast<std::ptrdiff_t>(ir_[id].identity.size());
      const Code code = init_code(body, id, {parameters.begin(), split});
      // A constructor that is not payable refuses the value.
      const bool endows = !pays_initialize || !ir_.deployments_accept_value;
      const Code instance =
          body.declare({.name = "instance", .type = "address"},
                       call("createInstance", {code, endows ? value : Code{.text = "0"}}));
      if (initialize) {
        const Callee callee{.function = *initialize,
                            .declarer = initialize->is_wide(ir_) ? "" : contract(id),
                            .is_contract = true};
        body.statement(call_out(body, callee, instance, {split, parameters.end()},
                                endows ? std::nullopt : std::optional{value}));
      }
      body.out().line("emit Deployed({}, {});", quote(ir_[id].name), instance.text);
      body.write_return(ir::kAddress, instance);
    });
  }

  const Program& program_;
  const ir::Module& ir_;
  const Set<ir::EntityId>& instrumented_;
  Unit unit_;
  Surroundings nothing_;
  Dispatch dispatch_;
  Writer out_;
};

}  // namespace

OutputFile factory_file(const Program& program, const Set<ir::EntityId>& instrumented) {
  return FactoryWriter(program, instrumented).run();
}

}  // namespace cambrian::solidity
