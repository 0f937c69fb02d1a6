#include "lean/model.h"

#include "ir/walk.h"
#include "ir/world.h"
#include "lean/routes.h"
#include "lean/terms.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

class ModelWriter {
 public:
  ModelWriter(Writer& out, const ir::Module& ir, const Sources& sources, const Names& names)
      : out_(out), ir_(ir), sources_(sources), names_(names) {}

  void run() {
    for (const ir::EnumId id : ir_.enums.ids()) write_enum(id);
    Map<ir::EntityId, std::vector<ir::FunctionId>> macros;
    for (const ir::FunctionId id : functions_in_order()) {
      const std::optional<ir::EntityId> owner = ir_[id].owner;
      owner ? macros[*owner].push_back(id) : write_function(id);
    }
    // Entities may refer to each other's addresses in any order.
    for (const ir::EntityId id : ir_.entities.ids()) write_address(id);
    for (const ir::EntityId id : ir_.entities.ids()) {
      write_state(id);
      for (const ir::FunctionId macro : macros[id]) write_function(macro);
      for (const ir::RouteId route : ir_[id].routes_and_init()) {
        begin(ir_[route]);
        write_route(out_, ir_, names_, id, route);
      }
      write_create(id);
    }
  }

 private:
  /// Each comes after those that it applies.
  [[nodiscard]] Set<ir::FunctionId> functions_in_order() const {
    const std::vector<ir::FunctionId> all = ir_.functions.ids();
    const auto reached =
        ir::functions_reached(ir_, map_each(all, [&](ir::FunctionId id) { return ir_[id].body; }));
    Set<ir::FunctionId> ordered(reached.begin(), reached.end());
    ordered.insert(all.begin(), all.end());
    return ordered;
  }

  void begin(const ir::Declaration& declaration) {
    out_.gap();
    for (const std::string_view line : sources_.comment_above(declaration.span)) {
      out_.lines(trim("-- " + printable(line)));
    }
  }

  void write_enum(ir::EnumId id) {
    begin(ir_[id]);
    out_.line("inductive {}", names_[id]);
    for (const std::string& variant : names_.variants(id)) out_.line("  | {}", variant);
    out_.line("  deriving DecidableEq, Inhabited");
    out_.gap();
    out_.line("instance : Word {} := ⟨(·.ctorIdx)⟩", names_[id]);
  }

  void write_function(ir::FunctionId id) {
    const ir::Function& function = ir_[id];
    Terms terms(ir_, names_);
    std::string binders = terms.binders(function.parameters);
    if (function.owner) {
      const std::string state = terms.claim("s");
      const std::string context = terms.claim("c");
      terms.enter(state, context);
      binders += fmt::format(" ({} : {}) ({} : Ctx)", state, names_[*function.owner], context);
    }
    const bool may_fail = ir_[function.body].facts.may_fail();
    std::string result = names_.type(function.result);
    if (may_fail)
      result = ir_.is_map(function.result) ? fmt::format("M ({})", result) : "M " + result;
    begin(function);
    out_.line("def {}{} : {} :={}", names_[id], binders, result, may_fail ? " do" : "");
    const auto body = out_.indented();
    terms.write_result(out_, function.body, may_fail);
  }

  /// Binders for the first `count` parameters of a deployment, and their names.
  std::pair<std::string, std::vector<std::string>> deployment_binders(Terms& terms, ir::EntityId id,
                                                                      std::size_t count) {
    std::pair<std::string, std::vector<std::string>> result;
    const std::vector<ir::Local> parameters = ir_.deployment_parameters(id);
    for (std::size_t i = 0; i < count; ++i) {
      result.second.push_back(terms.claim(parameters[i].name));
      result.first +=
          fmt::format(" ({} : {})", result.second.back(), names_.type(parameters[i].type));
    }
    return result;
  }

  void write_address(ir::EntityId id) {
    const Word seed = ir::address_seed(ir_[id].name);
    Terms terms(ir_, names_);
    const auto [binders, identity] = deployment_binders(terms, id, ir_[id].identity.size());
    out_.gap();
    out_.line("def {}.address{} : Address :=", names_[id], binders);
    if (identity.empty()) {
      out_.line("  0x{}", ir::instance_address(seed, {}).hex());
    } else {
      out_.line("  Address.ofInstance 0x{} [word {}]", seed.hex(), join(identity, ", word "));
    }
  }

  void write_state(ir::EntityId id) {
    Terms terms(ir_, names_);
    out_.gap();
    for (const ir::ConstantId constant : ir_[id].constants) {
      out_.line("def {} : {} := {}", names_[constant], names_.type(ir_[constant].type),
                terms.literal(ir_[constant].type, ir_[constant].value).text);
    }
    begin(ir_[id]);
    out_.line("structure {} where", names_[id]);
    for (const ir::MemberId member : ir_[id].members)
      out_.line("  {} : {}", names_[member], names_.type(ir_[member].type));
    out_.line("  deriving Inhabited");
  }

  void write_create(ir::EntityId id) {
    const ir::Entity& entity = ir_[id];
    Terms terms(ir_, names_);
    const auto [binders, parameters] =
        deployment_binders(terms, id, ir_.deployment_parameters(id).size());
    const std::string state = terms.claim("s");
    const std::string context = terms.claim("c");
    out_.gap();
    out_.line("/-- A new instance: its identity and defaults{}. -/",
              entity.init ? ", and then its init route" : "");
    out_.line("def {0}.create{1} ({2} : Ctx) : M (Done {0} Unit) := do", names_[id], binders,
              context);
    const auto body = out_.indented();
    if (!ir_.deployments_accept_value) out_.line("nonpayable {}", context);
    auto next = parameters.begin();
    const auto fields = map_each(entity.members, [&](ir::MemberId member) {
      const ir::Member& declared = ir_[member];
      if (declared.is_identity) return fmt::format("{} := {}", names_[member], *next++);
      return fmt::format("{} := {}", names_[member],
                         declared.initial ? terms.value(*declared.initial).text
                                          : terms.literal(declared.type, 0).text);
    });
    out_.line("let {} : {} := {}", state, names_[id],
              fields.empty() ? "{}" : fmt::format("{{\n  {} }}", join(fields, "\n  ")));
    if (!entity.init) {
      out_.line("return {{ state := {}, result := () }}", state);
      return;
    }
    std::vector<std::string> call{names_[*entity.init]};
    call.insert(call.end(), next, parameters.end());
    out_.line("{} {} {}", join(call, " "), state, context);
  }

  Writer& out_;
  const ir::Module& ir_;
  const Sources& sources_;
  const Names& names_;
};

}  // namespace

void write_model(Writer& out, const ir::Module& ir, const Sources& sources, const Names& names) {
  ModelWriter(out, ir, sources, names).run();
}

}  // namespace cambrian::lean
