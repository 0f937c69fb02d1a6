#include "solidity/entity.h"

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/contracts.h"
#include "solidity/declarations.h"
#include "solidity/dispatch.h"
#include "solidity/statements.h"

namespace cambrian::solidity {
namespace {

using ir::Mutability;
using ir::public_name;

class EntityWriter : public Surroundings {
 public:
  EntityWriter(Unit& unit, ir::EntityId id, Build build)
      : ir_(unit.ir()),
        id_(id),
        entity_(ir_[id]),
        build_(build),
        unit_(unit),
        storage_(unit, id, build),
        dispatch_(unit, *this) {}

  void run(Writer& out, const std::string& name) {
    write_state();
    write_construction();
    for (const ir::RouteId route : entity_.routes) write_route(route);
    write_getters();
    write_special_routes();
    for (const ir::RouteId route : entity_.written_routes) {
      if (ir_[route].is_invoked) write_private(route);
    }
    const auto contract = out.block("contract {}", name);
    out.lines(out_.text());
    out.gap();
    out.lines(macros_.text());
  }

  Code read(Body& /*body*/, const Spot& spot, const Aspect& aspect) override {
    return storage_.read(spot, aspect);
  }
  [[nodiscard]] bool loops_in_place() const override { return true; }
  [[nodiscard]] bool declares(ir::ConstantId id) const override {
    return ir_[id].owner == id_ && is_plain_constant(ir_, ir_[id].value);
  }
  Code address_of(Body& body, ir::EntityId entity, const Codes& identity) override {
    return predicted(body, {.text = "_factory"}, entity, identity);
  }

  std::optional<std::string> skips_from() override {
    if (build_ == Build::deployed) return std::nullopt;
    return fmt::format("{}(payable(_factory)).skipsFrom",
                       unit_.import(kInstrumentedFactoryPath, std::string{kInstrumentedFactory}));
  }

  std::string macro(ir::FunctionId id) override {
    std::string name = unit_.name_for(fmt::format("macro {}", index_of(id)), ir_[id].name);
    if (!written_macros_.insert(id).second) return name;
    Writer text;
    write_core_function(text, unit_, *this, id, name, "private view");
    macros_.gap();
    macros_.lines(text.text());
    return name;
  }

 private:
  void write_state() {
    if (build_ == Build::deployed) write_declarations(out_, unit_, id_);
    for (const ir::ConstantId id : entity_.constants) {
      if (!declares(id)) continue;
      write_comment(out_, unit_, ir_[id]);
      out_.line("{} public constant {} = {};", unit_.type(ir_[id].type), public_name(ir_[id].name),
                constant_text(unit_, ir_[id].value));
    }
    out_.gap();
    out_.line("address public immutable _factory;");
    storage_.declare(out_);
  }

  void write_construction() {
    const std::vector<ir::Local> identity = external_predict(ir_, id_).parameters;
    const Handover handover = identity_handover(ir_, id_);
    Signature signature{.name = "constructor",
                        .parameters = {{.name = "factory_", .type = "address"}},
                        .attributes = ir_.deployments_accept_value ? "payable" : "",
                        .is_special = true};
    if (handover == Handover::separate) append(signature.parameters, variables_of(unit_, identity));
    if (handover == Handover::encoded) signature.parameters.push_back(bytes_named("identity"));
    signature.takes_struct = handover == Handover::joined;
    if (signature.takes_struct) append(signature.parameters, variables_of(unit_, identity));
    out_.gap();
    write_function(out_, unit_, *this, signature, [&](Body& body, const Codes& parameters) {
      body.out().line("require({} != address(0), \"zero factory\");", parameters[0].text);
      body.assign({.text = "_factory"}, parameters[0]);
      const Codes values = handover == Handover::encoded
                               ? decode_arguments(body, "Identity", identity, parameters[1], true)
                               : Codes{parameters.begin() + 1, parameters.end()};
      normalize_parameters(body, identity, values);
      for (std::size_t i = 0; i < values.size(); ++i)
        storage_.fill(body, {.member = entity_.identity[i]}, values[i]);
      write_defaults(body);
      if (entity_.init && ir_[*entity_.init].parameters.empty())
        body.statement(call(route_function(unit_, *entity_.init), {}));
    });
    if (entity_.init) write_init(*entity_.init);
  }

  void write_defaults(Body& body) {
    for (const ir::MemberId id : entity_.members) {
      const std::optional<ir::ExprId> initial = ir_[id].initial;
      if (!initial || is_plain_constant(ir_, *initial) || ir_[*initial].is_zero()) continue;
      body.expect_reads({*initial});
      storage_.fill(body, {.member = id}, body.operand(*initial));
    }
  }

  void write_init(ir::RouteId id) {
    const std::optional<External> initialize = external_initialize(ir_, id_);
    if (!initialize) {
      write_private(id);
      return;
    }
    out_.gap();
    write_comment(out_, unit_, ir_[id]);
    dispatch_.write(out_, *initialize, unused(id), [&](Body& body, const Codes& parameters) {
      body.out().line("require(msg.sender == _factory, \"{}\");",
                      ir::failure_message(ir::Failure::Kind::not_factory));
      body.out().line("require(!{}, \"already initialized\");", storage_.initialized());
      body.out().line("{} = true;", storage_.initialized());
      write_body(body, id, parameters);
    });
  }

  [[nodiscard]] std::vector<bool> unused(ir::RouteId id) const {
    return unused_among(ir_, ir_[id].parameters, written_roots(storage_, ir_[id].body));
  }

  void write_body(Body& body, ir::RouteId id, const Codes& parameters) {
    const ir::Route& route = ir_[id];
    enter(body, route.parameters, parameters, written_roots(storage_, route.body));
    write_statements(body, storage_, build_ == Build::deployed ? std::optional{id_} : std::nullopt,
                     route.body);
  }

  void write_route(ir::RouteId id) {
    const ir::Route& route = ir_[id];
    const External function = external_route(ir_, id);
    out_.gap();
    if (route.role != ir::Route::Role::getter) write_comment(out_, unit_, route);
    if (!route.is_invoked) {
      dispatch_.write(out_, function, unused(id), [&](Body& body, const Codes& parameters) {
        write_body(body, id, parameters);
      });
      return;
    }
    dispatch_.write(out_, function, {}, [&](Body& body, const Codes& parameters) {
      const Code invocation =
          call(route_function(unit_, id), body.packed(route.name, function.parameters, parameters));
      route.result && !always_fails(route.body) ? body.write_return(*route.result, invocation)
                                                : body.statement(invocation);
    });
  }

  void write_private(ir::RouteId id) {
    const ir::Route& route = ir_[id];
    if (!written_privately_.insert(id).second) return;
    const bool is_read_only = route.is_read_only() && route.role != ir::Route::Role::init;
    Signature signature = internal_signature(
        unit_, route_function(unit_, id), route.name, locals_of(ir_, route.parameters),
        fmt::format("private{}", is_read_only ? external_route(ir_, id).modifier() : ""));
    if (route.result) signature.results = {unit_.variable("", *route.result)};
    signature.is_unused = unused(id);
    out_.gap();
    if (route.role != ir::Route::Role::ordinary) write_comment(out_, unit_, route);
    write_function(out_, unit_, *this, signature,
                   [&](Body& body, const Codes& parameters) { write_body(body, id, parameters); });
  }

  /// Those that solc does not make from a declaration.
  void write_getters() {
    for (const ir::MemberId id : entity_.members) {
      const std::optional<ir::RouteId> getter = ir_[id].getter;
      if (getter && !storage_.is_public(id)) write_route(*getter);
    }
    for (const ir::ConstantId id : entity_.constants) {
      const auto getter = std::ranges::find_if(
          entity_.getters, [&](ir::RouteId route) { return ir_[route].name == ir_[id].name; });
      if (getter != entity_.getters.end() && !declares(id)) write_route(*getter);
    }
  }

  void write_special(ir::RouteId id, const std::string& name, const std::string& attributes) {
    out_.gap();
    write_comment(out_, unit_, ir_[id]);
    write_function(out_, unit_, *this, {.name = name, .attributes = attributes, .is_special = true},
                   [&](Body& body, const Codes& none) {
                     ir_[id].is_invoked ? body.statement(call(route_function(unit_, id), {}))
                                        : write_body(body, id, none);
                   });
  }

  void write_special_routes() {
    const bool has_receive = entity_.receive.has_value();
    if (has_receive) write_special(*entity_.receive, "receive", "external payable");
    if (!entity_.fallback) {
      dispatch_.write_fallback(out_, {}, has_receive);
      return;
    }
    const ir::RouteId fallback = *entity_.fallback;
    const bool is_payable = ir_[fallback].mutability == Mutability::payable;
    if (!dispatch_.has_wide() && (has_receive || !is_payable)) {
      write_special(fallback, "fallback", is_payable ? "external payable" : "external");
      return;
    }
    dispatch_.write_fallback(
        out_, {.function = route_function(unit_, fallback), .is_payable = is_payable}, has_receive);
    write_private(fallback);
  }

  const ir::Module& ir_;
  ir::EntityId id_;
  const ir::Entity& entity_;
  Build build_;
  Unit& unit_;
  Storage storage_;
  Dispatch dispatch_;
  Writer out_;
  Writer macros_;
  Set<ir::FunctionId> written_macros_;
  Set<ir::RouteId> written_privately_;
};

}  // namespace

ContractName contract_name(const Program& program, ir::EntityId id, Build build) {
  const ir::Entity& entity = program.ir[id];
  if (build == Build::deployed)
    return {.path = source_path(entity), .name = public_name(entity.name)};
  return {.path = fmt::format("test/support/{}.instrumented.sol", entity.name),
          .name = NameScope(&program.top_level).claim(entity.name + "Instrumented")};
}

OutputFile entity_file(const Program& program, ir::EntityId id, Build build) {
  const ir::Entity& entity = program.ir[id];
  const ContractName contract = contract_name(program, id, build);
  Unit unit(program, contract.path);
  reserve_public_names(unit, id);
  Writer out;
  if (build == Build::instrumented) {
    unit.reserve(contract.name);
    out.line("/// {} for tests that need more: it tracks every key, and can skip `from` clauses.",
             entity.name);
  } else {
    if (entity.is_extern) write_comment(out, unit, entity);
    write_interface(out, unit, id);
    if (!entity.is_extern) write_comment(out, unit, entity);
  }
  if (!entity.is_extern) EntityWriter(unit, id, build).run(out, contract.name);
  return unit.finish(out.text());
}

}  // namespace cambrian::solidity
