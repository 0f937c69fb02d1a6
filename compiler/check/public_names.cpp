#include "check/public_names.h"

#include "ir/public_names.h"

#include "check/context.h"
#include "ir/abi.h"

namespace cambrian::check {
namespace {

/// The names of one Solidity scope, each with what it stands for.
class PublicScope {
 public:
  explicit PublicScope(Context& c) : c_(c) {}

  void reserve(const std::string& name, std::string_view holder) {
    holders_.try_emplace(name, Holder{.kind = holder});
  }

  void add(std::string_view name, Span span, std::string_view kind) {
    const std::string text = ir::public_name(name);
    const auto [entry, is_new] =
        holders_.try_emplace(text, Holder{.kind = kind, .name = std::string{name}});
    if (is_new) return;
    const Holder& other = entry->second;
    c_.diags
        .error("V80", span, "in Solidity, `{}` would name both this {} and the {}{}", text, kind,
               other.kind, other.name.empty() ? "" : fmt::format(" `{}`", other.name))
        .help("rename it");
  }

  void add(const ir::Declaration& declared, std::string_view kind) {
    add(declared.name, declared.span, kind);
  }

  void add_data(const ir::Data& declared) {
    const ir::Type& type = c_.ir[declared.type];
    add(declared, type.variants.empty() ? "record" : "enum");
    if (type.has_tag()) add(declared.name + "_Tag", declared.span, "enum's tag");
    PublicScope variants(c_);
    for (const ir::Variant& variant : type.variants)
      variants.add(variant.name, declared.span, "variant");
    PublicScope fields(c_);
    for (const ir::Field& field : type.fields) fields.add(field.name, declared.span, "field");
  }

  void add_signal(const ir::Signal& declared) {
    add(declared, declared.is_event ? "event" : "error");
  }

 private:
  struct Holder {
    std::string_view kind;
    std::string name;
  };

  Context& c_;
  Map<std::string, Holder> holders_;
};

PublicScope scope_with_builtins(Context& c) {
  PublicScope scope(c);
  for (const char* const name : {"Error", "Panic"}) scope.reserve(name, "built-in error");
  for (const char* const name : {"CambrianFactory", "ICambrianFactory"})
    scope.reserve(name, "factory");
  scope.reserve("CambrianTypes", "file of shared declarations");
  return scope;
}

void check_entity(Context& c, const ir::Entity& entity) {
  PublicScope scope = scope_with_builtins(c);
  scope.reserve(ir::public_name(entity.name), "contract");
  if (!entity.is_extern) scope.reserve("_factory", "getter of the factory");
  if (entity.init && !c.ir[*entity.init].parameters.empty())
    scope.reserve("initialize", "init route");
  for (const ir::DataId id : entity.data) scope.add_data(c.ir[id]);
  for (const ir::SignalId id : entity.signals) scope.add_signal(c.ir[id]);
  for (const ir::ConstantId id : entity.constants) scope.add(c.ir[id], "constant");
  for (const ir::MemberId id : entity.members) {
    if (has_getter(c.ir, c.ir[id].type)) scope.add(c.ir[id], "member");
  }
  for (const ir::RouteId id : entity.routes) scope.add(c.ir[id], "route");
  Map<std::string, ir::RouteId> by_selector;
  for (const ir::RouteId id : entity.routes) {
    const ir::Route& other =
        c.ir[by_selector.try_emplace(ir::selector(ir::signature(c.ir, id)), id).first->second];
    if (ir::public_name(other.name) == ir::public_name(c.ir[id].name)) continue;
    c.diags.error("V80", c.ir[id].span, "this route has the same selector as `{}`", other.name)
        .help("rename it");
  }
}

}  // namespace

bool has_getter(const ir::Module& ir, TypeId type) {
  const bool takes_keys = ir.is_map(type);
  while (ir.is_map(type)) type = ir[type].value;
  if (takes_keys && ir[type].kind == ir::TypeKind::vector) type = ir[type].value;
  return !ir[type].holds_collection && !ir[type].holds_box;
}

void check_public_names(Context& c) {
  PublicScope top = scope_with_builtins(c);
  for (const auto& [name, id] : c.entities) {
    top.add(c.ir[id], "entity");
    check_entity(c, c.ir[id]);
  }
  for (const ir::DataId id : c.ir.data.ids()) {
    if (!c.ir[id].owner) top.add_data(c.ir[id]);
  }
  for (const ir::SignalId id : c.ir.signals.ids()) {
    if (!c.ir[id].owner) top.add_signal(c.ir[id]);
  }
}

}  // namespace cambrian::check
