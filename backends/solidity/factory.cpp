#include "solidity/factory.h"

#include "solidity/abi.h"
#include "solidity/contracts.h"
#include "solidity/entity.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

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
    R"(/// Marks an address as deployed before its init route runs.
function occupy(address predicted) private {
    require(msg.sender == owner || isDeployed[msg.sender], "CambrianFactory: unauthorized");
    require(!isDeployed[predicted]);
    isDeployed[predicted] = true;
}

/// The address that CREATE2 gives this code with salt 0.
function addressFor(bytes memory code, bytes memory arguments) private view returns (address) {
    bytes32 codeHash = keccak256(bytes.concat(code, arguments));
    return address(uint160(uint256(keccak256(abi.encodePacked(hex"ff", this, bytes32(0), codeHash)))));
})";

class FactoryWriter {
 public:
  FactoryWriter(const Program& program, const Set<ir::EntityId>& instrumented)
      : program_(program),
        ir_(program.ir),
        instrumented_(instrumented),
        unit_(program, std::string{instrumented.empty() ? kFactoryPath : kInstrumentedFactoryPath}),
        externals_(unit_, nothing_) {}

  OutputFile run() {
    const bool is_real = instrumented_.empty();
    for (const char* const name : {"Deployed", "owner", "isDeployed", "occupy", "addressFor"})
      unit_.reserve(name);
    if (!is_real) {
      for (const std::string_view name : {kInstrumentedFactory, {"skipsFrom"}, {"skipFromClauses"}})
        unit_.reserve(std::string{name});
    }
    const std::vector<ir::EntityId> entities = ir_.entities.ids();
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
      externals_.write_fallback(out_);
      out_.gap();
      out_.lines(kHelpers);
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

  static Codes constructor_arguments(const Codes& identity) {
    Codes arguments{{.text = "address(this)"}};
    append(arguments, identity);
    return arguments;
  }

  void write_predict(ir::EntityId id) {
    const External function = external_predict(ir_, id);
    const Signature signature{.name = function.name,
                              .parameters = variables_of(unit_, function.parameters),
                              .attributes = "public view",
                              .result = unit_.variable("", ir::kAddress)};
    out_.gap();
    write_function(out_, unit_, nothing_, signature, [&](Body& body, const Codes& identity) {
      const Code arguments = body.declare({.name = "arguments", .type = "bytes", .in_memory = true},
                                          call("abi.encode", constructor_arguments(identity)));
      body.out().line("return addressFor(type({}).creationCode, {});", contract(id),
                      arguments.text);
    });
  }

  void write_deploy(ir::EntityId id) {
    const std::optional<External> initialize = external_initialize(ir_, id);
    const bool pays_initialize = initialize && initialize->mutability == ir::Mutability::payable;
    const bool pays_constructor = ir_.deployments_accept_value && !pays_initialize;
    out_.gap();
    externals_.write(out_, external_deploy(ir_, id), {}, [&](Body& body, const Codes& parameters) {
      const auto split = parameters.begin() + static_cast<std::ptrdiff_t>(ir_[id].identity.size());
      const Codes identity{parameters.begin(), split};
      const Code instance = body.declare({.name = "instance", .type = "address"},
                                         call(external_predict(ir_, id).name, identity));
      body.out().line("occupy({});", instance.text);
      if (!ir_.deployments_accept_value) body.out().line("require(msg.value == 0);");
      body.statement(call(fmt::format("new {}{{salt: 0{}}}", contract(id),
                                      pays_constructor ? ", value: msg.value" : ""),
                          constructor_arguments(identity)));
      if (initialize) write_initialize(body, id, *initialize, instance, {split, parameters.end()});
      body.out().line("emit Deployed({}, {});", quote(ir_[id].name), instance.text);
      body.out().line("return {};", instance.text);
    });
  }

  void write_initialize(Body& body, ir::EntityId id, const External& initialize,
                        const Code& instance, const Codes& arguments) {
    const std::string_view value =
        initialize.mutability == ir::Mutability::payable ? "{value: msg.value}" : "";
    if (arguments.size() <= Body::kMostArguments) {
      body.statement(
          call(fmt::format("{}(payable({})).initialize{}", contract(id), instance.text, value),
               arguments));
      return;
    }
    const Code data = body.declare({.name = "data", .type = "bytes", .in_memory = true},
                                   encode_call(body, contract(id), initialize, arguments));
    const Code succeeded = body.declare({.name = "succeeded", .type = "bool"}, std::nullopt);
    body.out().line("({0}, {1}) = {2}.call{3}({1});", succeeded.text, data.text, instance.text,
                    value);
    body.out().line("if (!{}) {}({});", succeeded.text, revert_helper(unit_), data.text);
  }

  const Program& program_;
  const ir::Module& ir_;
  const Set<ir::EntityId>& instrumented_;
  Unit unit_;
  Surroundings nothing_;
  ExternalWriter externals_;
  Writer out_;
};

}  // namespace

OutputFile factory_file(const Program& program, const Set<ir::EntityId>& instrumented) {
  return FactoryWriter(program, instrumented).run();
}

}  // namespace cambrian::solidity
