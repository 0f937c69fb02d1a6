#include "solidity/program.h"

#include "ir/abi.h"
#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/abi.h"
#include "solidity/spelling.h"

namespace cambrian::solidity {
namespace {

using ir::public_name;
using ir::TypeKind;

void reserve_public_names(const ir::Module& ir, NameScope& names) {
  names.reserve_words(
      "CambrianFactory ICambrianFactory Error Panic error from layout at transient blobhash _");
  for (const ir::EntityId id : ir.entities.ids()) names.reserve(public_name(ir[id].name));
  for (const ir::DataId id : ir.data.ids()) {
    if (ir[id].owner) continue;
    names.reserve(public_name(ir[id].name));
    if (ir[ir[id].type].has_tag()) names.reserve(ir[id].name + "_Tag");
  }
  for (const ir::SignalId id : ir.signals.ids()) {
    if (!ir[id].owner) names.reserve(public_name(ir[id].name));
  }
}

/// Finds what the declarations need, which no test has a say in.
class Survey {
 public:
  explicit Survey(Program& program) : program_(program), ir_(program.ir) {}

  void run() {
    for (const ir::DataId id : ir_.data.ids()) share_all(ir_[ir_[id].type].parts());
    for (const ir::SignalId id : ir_.signals.ids()) share_all(ir::types_of(ir_[id].fields));
    for (const ir::MemberId id : ir_.members.ids()) {
      ir_[id].is_identity ? share(ir_[id].type) : note_addresses(ir_[id].type);
    }
    for (const ir::RouteId id : ir_.routes.ids()) note_route(id);
    for (const ir::EntityId id : ir_.entities.ids()) {
      if (!ir_[id].is_extern)
        program_.libraries[id] = program_.top_level.claim(ir_[id].name + "Code");
      if ((ir_[id].is_extern || addressed_.contains(id)) && !program_.import_of(id))
        program_.interfaces[id] = program_.top_level.claim("I" + ir_[id].name);
    }
  }

 private:
  void note_route(ir::RouteId id) {
    const ir::Route& route = ir_[id];
    ir::walk(route.body, [&](const ir::Stmt& stmt) {
      if (const auto* const send = stmt.as<ir::Send>()) addressed_.insert(*ir_[send->route].owner);
    });
    if (route.role == ir::Route::Role::internal || !route.owner) return;
    share_all(ir_.types_of(route.parameters));
    if (route.result) {
      share_all(ir::spreads_result(ir_, id) ? ir_[*route.result].parts()
                                            : std::vector{*route.result});
      if (ir_[*route.result].kind == TypeKind::option) share(*route.result);
    }
    // Only an interface can show such a function.
    if (external_route(ir_, id).is_wide(ir_)) addressed_.insert(*route.owner);
  }

  void note_addresses(ir::TypeId id) {
    if (!seen_.insert(id).second) return;
    if (const std::optional<ir::EntityId> entity = ir_[id].entity) addressed_.insert(*entity);
    for (const ir::TypeId part : ir_[id].parts()) note_addresses(part);
  }

  void share_all(const std::vector<ir::TypeId>& types) {
    for (const ir::TypeId id : types) share(id);
  }

  void share(ir::TypeId id) {
    note_addresses(id);
    if (ir_[id].kind == TypeKind::vector) share(ir_[id].value);
    if (!is_anonymous(ir_[id]) || program_.shared.contains(type_key(ir_, id))) return;
    share_all(ir_[id].parts());
    Anonymous named{.type = id, .name = program_.top_level.claim(type_label(ir_, id))};
    if (ir_[id].has_tag()) named.tag = program_.top_level.claim(named.name + "_Tag");
    program_.shared.emplace(type_key(ir_, id), std::move(named));
  }

  Program& program_;
  const ir::Module& ir_;
  Set<ir::TypeId> seen_;
  Set<ir::EntityId> addressed_;
};

}  // namespace

Program::Program(const ir::Module& module, const Sources& all_sources, Imports chosen)
    : ir(module),
      sources(all_sources),
      imports(chosen),
      tracked_keys(Tracking::needed_by_routes(module)),
      all_keys(Tracking::everything(module)) {
  reserve_public_names(ir, top_level);
  Survey(*this).run();
}

std::string source_path(const ir::Entity& entity) { return fmt::format("src/{}.sol", entity.name); }

}  // namespace cambrian::solidity
