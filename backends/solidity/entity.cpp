#include "solidity/entity.h"

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/abi.h"
#include "solidity/contracts.h"
#include "solidity/statements.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

using ir::public_name;

class EntityWriter : public Surroundings {
 public:
  EntityWriter(const Program& program, ir::EntityId id, Build build)
      : ir_(program.ir),
        id_(id),
        entity_(ir_[id]),
        build_(build),
        contract_(contract_name(program, id, build)),
        has_interface_(program.typed_addresses.contains(id)),
        unit_(program, contract_.path),
        storage_(unit_, id, build),
        externals_(unit_, *this) {}

  OutputFile run() {
    reserve_public_names();
    if (build_ == Build::deployed) {
      write_interface();
      write_comment(out_, unit_, entity_);
    } else {
      out_.line(
          "/// {} for tests that need more: it tracks every key, and can skip `from` clauses.",
          entity_.name);
    }
    {
      const auto contract = out_.block("contract {}", contract_.name);
      write_declarations();
      write_construction();
      for (const ir::RouteId route : entity_.routes)
        write_route(route, external_route(ir_, route), [](Body&) {});
      externals_.write_fallback(out_);
      for (const std::string& part : {macros_.text(), storage_.helpers()}) {
        out_.gap();
        out_.lines(part);
      }
    }
    return unit_.finish(out_.text());
  }

  Code read(ir::MemberId member, const Codes& keys) override { return storage_.read(member, keys); }
  [[nodiscard]] bool tracks_keys() const override { return true; }
  Code observe(ir::Op op, ir::MemberId member, const Codes& keys) override {
    return storage_.observe(op, member, keys);
  }
  std::string constant(ir::ConstantId id) override { return public_name(ir_[id].name); }
  std::string self() override { return "address(this)"; }
  std::string factory() override { return "_factory"; }

  std::optional<std::string> skips_from() override {
    if (build_ == Build::deployed) return std::nullopt;
    return fmt::format("{}(payable(_factory)).skipsFrom",
                       unit_.import(kInstrumentedFactoryPath, std::string{kInstrumentedFactory}));
  }

  std::string macro(ir::FunctionId id) override {
    std::string name = unit_.name_for("macro " + ir_[id].name, ir_[id].name);
    if (!written_macros_.insert(id).second) return name;
    const bool is_pure =
        !ir_[ir_[id].body].facts.has(ir::Facts::kReadsWorld | ir::Facts::predicts_address);
    Writer text;
    write_core_function(text, unit_, *this, id, name, is_pure ? "private pure" : "private view");
    macros_.gap();
    macros_.lines(text.text());
    return name;
  }

 private:
  void reserve_public_names() {
    const auto reserve_all = [&](const auto& ids) {
      for (const auto id : ids) unit_.reserve(public_name(ir_[id].name));
    };
    reserve_all(entity_.enums);
    reserve_all(entity_.signals);
    reserve_all(entity_.constants);
    reserve_all(entity_.members);
    reserve_all(entity_.routes);
    for (const std::string& name : {std::string{"_factory"}, std::string{"initialize"}})
      unit_.reserve(name);
    if (build_ != Build::deployed) unit_.reserve(contract_.name);
  }

  /// It serves typed addresses, and shows the wide routes that the contract's own ABI lacks.
  void write_interface() {
    const auto routes =
        map_each(entity_.routes, [&](ir::RouteId id) { return external_route(ir_, id); });
    if (!has_interface_ && std::ranges::none_of(routes, &External::is_wide)) return;
    {
      const auto block = out_.block("interface {}", unit_.claim("I" + entity_.name));
      for (const External& route : routes) out_.lines(prototype(unit_, route));
    }
    out_.gap();
  }

  void write_declarations() {
    if (build_ == Build::deployed) {
      for (const ir::EnumId id : entity_.enums) write_enum(out_, unit_, ir_[id]);
      out_.gap();
      for (const ir::SignalId id : entity_.signals) write_signal(out_, unit_, ir_[id]);
      out_.gap();
    }
    for (const ir::ConstantId id : entity_.constants) {
      const ir::Constant& declared = ir_[id];
      write_comment(out_, unit_, declared);
      out_.line("{} public constant {} = {};", unit_.type(declared.type), constant(id),
                unit_.literal(declared.type, declared.value));
    }
    out_.gap();
    out_.line("address public immutable _factory;");
    Body constants(unit_, *this, false);
    storage_.declare(out_, constants);
  }

  void write_construction() {
    const std::optional<External> initialize = external_initialize(ir_, id_);
    const bool fills_maps =
        std::ranges::any_of(entity_.members, [&](ir::MemberId id) { return has_initial_map(id); });
    const std::string defaults = fills_maps ? unit_.claim("setDefaults") : "";
    const std::string init = entity_.init && !initialize ? unit_.claim("runInit") : "";
    Body names(unit_, *this, false);
    const std::string factory = names.claim("factory_");
    const auto identity =
        map_each(entity_.identity, [&](ir::MemberId id) { return names.claim(ir_[id].name); });
    std::vector<std::string> formals{"address " + factory};
    for (std::size_t i = 0; i < identity.size(); ++i) {
      formals.push_back(
          fmt::format("{} {}", unit_.type(ir_[entity_.identity[i]].type), identity[i]));
    }
    out_.gap();
    {
      const auto block = out_.block(
          "{}", fit("constructor", formals, ir_.deployments_accept_value ? " payable" : ""));
      out_.line("require({} != address(0), \"zero factory\");", factory);
      out_.line("_factory = {};", factory);
      for (std::size_t i = 0; i < identity.size(); ++i)
        out_.line("{} = {};", storage_.variable(entity_.identity[i]), identity[i]);
      for (const std::string& name : {defaults, init}) {
        if (!name.empty()) out_.line("{}();", name);
      }
    }
    if (fills_maps) write_defaults(defaults);
    if (entity_.init) write_init(*entity_.init, initialize, init);
  }

  [[nodiscard]] bool has_initial_map(ir::MemberId id) const {
    return ir_[id].initial && ir_.is_map(ir_[id].type);
  }

  void write_defaults(const std::string& name) {
    out_.gap();
    write_function(out_, unit_, *this, {.name = name, .attributes = "private"},
                   [&](Body& body, const Codes&) {
                     for (const ir::MemberId id : entity_.members) {
                       const std::optional<ir::ExprId> initial = ir_[id].initial;
                       if (initial && has_initial_map(id))
                         storage_.fill(body, id, body.operands({*initial})[0]);
                     }
                   });
  }

  void write_init(ir::RouteId id, const std::optional<External>& initialize,
                  const std::string& name) {
    if (initialize) {
      write_route(id, *initialize, [&](Body& body) {
        body.out().line("require(msg.sender == _factory, \"only factory\");");
        body.out().line("require(!{}, \"already initialized\");", storage_.initialized());
        body.out().line("{} = true;", storage_.initialized());
      });
      return;
    }
    out_.gap();
    write_comment(out_, unit_, ir_[id]);
    write_function(
        out_, unit_, *this, {.name = name, .attributes = "private"},
        [&](Body& body, const Codes& parameters) { write_body(body, ir_[id], parameters); });
  }

  void write_route(ir::RouteId id, const External& function,
                   const std::function<void(Body&)>& prologue) {
    const ir::Route& route = ir_[id];
    out_.gap();
    write_comment(out_, unit_, route);
    externals_.write(out_, function, unused_among(ir_, route.parameters, ir::roots_of(route.body)),
                     [&](Body& body, const Codes& parameters) {
                       prologue(body);
                       write_body(body, route, parameters);
                     });
  }

  void write_body(Body& body, const ir::Route& route, const Codes& parameters) {
    enter(body, route.parameters, parameters, ir::roots_of(route.body));
    write_statements(body, storage_, build_ == Build::deployed ? std::optional{id_} : std::nullopt,
                     route.body);
  }

  const ir::Module& ir_;
  ir::EntityId id_;
  const ir::Entity& entity_;
  Build build_;
  ContractName contract_;
  bool has_interface_;
  Unit unit_;
  Storage storage_;
  ExternalWriter externals_;
  Writer out_;
  Writer macros_;
  Set<ir::FunctionId> written_macros_;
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
  return EntityWriter(program, id, build).run();
}

void write_enum(Writer& out, Unit& unit, const ir::Enum& declared) {
  out.gap();
  write_comment(out, unit, declared);
  const auto block = out.block("enum {}", public_name(declared.name));
  out.lines(join(map_each(declared.variants, public_name), ",\n"));
}

void write_signal(Writer& out, Unit& unit, const ir::Signal& declared) {
  NameScope names(&unit.top_level());
  const auto fields = map_each(declared.fields, [&](const ir::Signal::Field& field) {
    return fmt::format("{}{} {}", unit.type(field.type), field.indexed ? " indexed" : "",
                       names.claim(public_name(field.name)));
  });
  write_comment(out, unit, declared);
  out.lines(
      fit(fmt::format("{} {}", declared.is_event ? "event" : "error", public_name(declared.name)),
          fields, ";"));
}

}  // namespace cambrian::solidity
