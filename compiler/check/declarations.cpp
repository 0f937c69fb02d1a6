#include "check/context.h"

namespace cambrian::check {
namespace {

using ast::RouteKind;
using Role = ir::Route::Role;

/// They are the parameters of a Solidity constructor, and share the EVM's stack.
constexpr std::size_t kMostIdentity = 7;

Role role_of(const ast::Route& route) {
  const std::string_view name = route.name.text;
  if (name == "receive") return Role::receive;
  if (name == "fallback") return Role::fallback;
  if (route.kind == RouteKind::init || name == "constructor") return Role::init;
  return route.kind == RouteKind::internal ? Role::internal : Role::ordinary;
}

/// Enters every name first, and resolves the types of signatures once all are known.
class Declarer {
 public:
  explicit Declarer(Context& c) : c_(c), ir_(c.ir) {}

  void run() {
    UniqueNames names(c_);
    check_uses();
    declare_data(c_.syntax.data, c_.top, names);
    for (const auto& function : c_.syntax.functions) declare_function(function, c_.top, names);
    for (const ast::Library& library : c_.syntax.libraries) {
      if (names.add(library.name)) declare_library(library);
    }
    for (const ast::Entity& entity : c_.syntax.entities) {
      if (names.add(entity.name)) declare_entity(entity);
    }
    for (const ast::ExternEntity& foreign : c_.syntax.externs) {
      if (names.has(foreign.name.text)) {
        c_.diags.error("V30", foreign.name.span, "the name `{}` is taken", foreign.name.text);
      } else if (names.add(foreign.name)) {
        declare_extern(foreign);
      }
    }
    resolve_named_types(c_);
    for (const ir::SignalId id : ir_.signals.ids()) type_signal(c_, id, *signals_[id]);
    for (const ir::MemberId id : ir_.members.ids()) type_member(c_, id);
    for (const ir::RouteId id : ir_.routes.ids()) type_route(c_, id);
  }

 private:
  static ir::Declaration declaration(ast::Name name, const Namespace& home) {
    return {.name = std::string{name.text}, .span = name.span, .owner = home.entity};
  }

  void check_uses() {
    Set<std::string_view> seen;
    for (const ast::Name& use : c_.syntax.uses) {
      if (!seen.insert(use.text).second) {
        c_.diags.warning("W4", use.span, "`use {}` is repeated", use.text);
      } else if (use.text == "gosh") {
        c_.diags.warning("E01", use.span, "`use gosh` is for TVM chains and has no effect here");
      } else if (!contains(std::array{"std", "evm", "msg", "sys"}, use.text)) {
        c_.diags.error("V21", use.span, "there is no namespace `{}`", use.text);
      }
    }
  }

  template <class Syntax>
  void declare_types(const std::vector<Syntax>& list, Namespace& home, UniqueNames& names) {
    for (const Syntax& syntax : list) {
      const ast::Name name = syntax.name;
      if (is_builtin_type(name.text)) {
        c_.diags.error("V75", name.span, "`{}` is the name of a built-in type", name.text);
      } else if (names.add(name)) {
        declare_type(name, {.syntax = &syntax, .home = &home}, home);
      }
    }
  }

  void declare_type(ast::Name name, NamedType named, Namespace& home) {
    if (!std::holds_alternative<const ast::Alias*>(named.syntax)) {
      named.data = ir_.data.add({declaration(name, home)});
      if (home.entity) ir_.entities[*home.entity].data.push_back(named.data);
    }
    NamedType* const entry = &c_.named_types.emplace_back(named);
    home.types[name.text] = entry;
    if (&home == &c_.top) return;
    c_.inner_types[name.text].push_back(entry);
    if (home.entity && c_.top.types.contains(name.text)) {
      c_.diags.warning("W9", name.span, "`{}` hides the top-level type of that name", name.text);
    }
  }

  void declare_signal(const ast::Signal& syntax, bool is_event, Namespace& home) {
    const ir::SignalId id = ir_.signals.add({declaration(syntax.name, home), is_event});
    signals_.add(&syntax);
    (is_event ? home.events : home.errors)[syntax.name.text] = id;
    if (home.entity) ir_.entities[*home.entity].signals.push_back(id);
  }

  void declare_data(const ast::DataDeclarations& data, Namespace& home, UniqueNames& names) {
    declare_types(data.aliases, home, names);
    declare_types(data.enums, home, names);
    declare_types(data.records, home, names);
    for (const ast::Signal& event : data.events) {
      if (names.add(event.name)) declare_signal(event, true, home);
    }
    for (const ast::Signal& error : data.errors) {
      if (names.add(error.name)) declare_signal(error, false, home);
    }
  }

  void declare_function(const ast::Function& syntax, Namespace& home, UniqueNames& names) {
    if (!names.add(syntax.name)) return;
    c_.functions.add({.syntax = &syntax, .home = &home});
    home.functions[syntax.name.text] = ir_.functions.add({declaration(syntax.name, home)});
  }

  void declare_constant(const ast::Constant& syntax, Namespace& home, UniqueNames& names) {
    if (!names.add(syntax.header.name)) return;
    c_.constants.add({.syntax = &syntax, .home = &home});
    const ir::ConstantId id = ir_.constants.add({declaration(syntax.header.name, home)});
    home.constants[syntax.header.name.text] = id;
    if (home.entity) ir_.entities[*home.entity].constants.push_back(id);
  }

  void declare_library(const ast::Library& syntax) {
    Namespace& home = c_.library_names.emplace_back();
    c_.libraries[syntax.name.text] = &home;
    UniqueNames names(c_, "V47");
    declare_types(syntax.aliases, home, names);
    for (const ast::Constant& constant : syntax.constants) declare_constant(constant, home, names);
    for (const ast::Function& function : syntax.functions) declare_function(function, home, names);
  }

  ir::EntityId new_entity(ast::Name name) {
    const ir::EntityId id = ir_.entities.add({declaration(name, c_.top)});
    c_.namespaces.add({.entity = id});
    c_.entities[name.text] = id;
    return id;
  }

  void declare_extern(const ast::ExternEntity& syntax) {
    const ir::EntityId id = new_entity(syntax.name);
    ir::Entity& entity = ir_.entities[id];
    entity.is_extern = true;
    if (syntax.solidity_import) entity.solidity_import = syntax.solidity_import->text;
    UniqueNames names(c_, "V31");
    for (const ast::Route& signature : syntax.routes) {
      if (!names.add(signature.name)) continue;
      entity.routes.push_back(new_route(signature, id));
      ir::Route& route = ir_.routes[entity.routes.back()];
      if (signature.kind == RouteKind::view) route.mutability = ir::Mutability::view;
      if (signature.kind == RouteKind::accept) route.mutability = ir::Mutability::payable;
      c_.routes[entity.routes.back()].progress = Progress::done;
    }
  }

  void declare_entity(const ast::Entity& syntax) {
    const ir::EntityId id = new_entity(syntax.name);
    Namespace& home = c_.namespaces[id];
    UniqueNames types(c_);
    UniqueNames macros(c_);
    UniqueNames values(c_);
    UniqueNames routes(c_);
    declare_data(syntax.data, home, types);
    for (const ast::Function& macro : syntax.macros) declare_function(macro, home, macros);
    for (const ast::Constant& constant : syntax.constants) declare_constant(constant, home, values);
    for (const ast::Member& member : syntax.members) {
      if (values.add(member.header.name)) declare_member(member, id);
    }
    for (const ast::Route& route : syntax.routes) {
      const Role role = role_of(route);
      Code if_repeated = role == Role::init && ir_[id].init ? Code{"V12"} : Code{"V75"};
      if (role == Role::receive || role == Role::fallback) if_repeated = "V41";
      if (routes.add(route.name, if_repeated)) declare_route(route, id);
    }
  }

  void declare_member(const ast::Member& syntax, ir::EntityId owner) {
    ir::Entity& entity = ir_.entities[owner];
    const ir::MemberId id =
        ir_.members.add({declaration(syntax.header.name, c_.namespaces[owner])});
    c_.members.add(&syntax);
    entity.members.push_back(id);
    c_.namespaces[owner].members[syntax.header.name.text] = id;
    if (!syntax.is_identity) return;
    entity.identity.push_back(id);
    if (entity.identity.size() == kMostIdentity + 1) {
      c_.diags.error("V73", syntax.span, "an entity has at most {} identity members",
                     kMostIdentity);
    }
  }

  ir::RouteId new_route(const ast::Route& syntax, ir::EntityId owner) {
    c_.routes.add({.syntax = &syntax});
    Namespace& home = c_.namespaces[owner];
    return home.routes[syntax.name.text] = ir_.routes.add({declaration(syntax.name, home)});
  }

  void declare_route(const ast::Route& syntax, ir::EntityId owner) {
    ir::Entity& entity = ir_.entities[owner];
    const ir::RouteId id = new_route(syntax, owner);
    const Role role = ir_.routes[id].role = role_of(syntax);
    if (role == Role::ordinary) entity.routes.push_back(id);
    if (role == Role::receive) entity.receive = id;
    if (role == Role::fallback) entity.fallback = id;
    if (role != Role::init) return;
    if (entity.init) {
      c_.diags.error("V12", syntax.name.span, "`{}` already has the init route `{}`", entity.name,
                     ir_[*entity.init].name);
    } else {
      entity.init = id;
    }
  }

  Context& c_;
  ir::Module& ir_;
  Store<ir::SignalId, const ast::Signal*> signals_;
};

}  // namespace

void declare_all(Context& c) { Declarer(c).run(); }

}  // namespace cambrian::check
