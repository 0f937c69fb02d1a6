#include "check/context.h"

namespace cambrian::check {
namespace {

constexpr std::size_t kMostVariants = 256;
constexpr std::size_t kMostIndexed = 3;
/// They are the parameters of a Solidity constructor, and share the EVM's stack.
constexpr std::size_t kMostIdentity = 7;

/// Names that must differ from each other.
class UniqueNames {
 public:
  explicit UniqueNames(Context& c) : c_(c) {}

  /// False, after an error at the later of the two, if the name is a repeat.
  bool add(ast::Name name) {
    const auto [entry, is_new] = spans_.try_emplace(name.text, name.span);
    if (is_new) return true;
    Span first = entry->second;
    Span second = name.span;
    if (std::tie(second.file, second.begin) < std::tie(first.file, first.begin)) {
      std::swap(first, second);
    }
    c_.diags.error("V75", second, "`{}` is declared twice", name.text)
        .help(fmt::format("the other one is at {}", c_.sources.place(first)));
    return false;
  }

 private:
  Context& c_;
  Table<Span> spans_;
};

void check_distinct(Context& c, const std::vector<ast::TypedName>& names) {
  if (names.size() < 2) return;
  UniqueNames seen(c);
  for (const ast::TypedName& item : names) seen.add(item.name);
}

/// Enters every name first, and resolves the types of signatures once all are known.
class Declarer {
 public:
  explicit Declarer(Context& c) : c_(c), ir_(c.ir) {}

  void run() {
    UniqueNames names(c_);
    check_uses();
    refuse_unsupported(names);
    declare_data(c_.syntax.data, std::nullopt, names);
    for (const auto& function : c_.syntax.functions)
      declare_function(function, std::nullopt, names);
    for (const ast::Entity& entity : c_.syntax.entities) {
      if (names.add(entity.name)) declare_entity(entity);
    }
    for (NamedType& named : c_.named_types) {
      if (named.alias != nullptr) resolve(c_, named, named.alias->name.span);
    }
    for (const ir::SignalId id : ir_.signals.ids()) type_signal(ir_.signals[id], *signals_[id]);
    for (const ir::MemberId id : ir_.members.ids()) type_member(ir_.members[id], *c_.members[id]);
    for (const ir::RouteId id : ir_.routes.ids()) type_route(ir_.routes[id], *c_.routes[id]);
  }

 private:
  static ir::Declaration declaration(ast::Name name, Owner owner) {
    return {.name = std::string{name.text}, .span = name.span, .owner = owner};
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

  void refuse(ast::Name name, std::string_view what, UniqueNames& names) {
    names.add(name);
    c_.unsupported(name.span, what);
    c_.refused.insert(name.text);
  }

  void refuse_unsupported(UniqueNames& names) {
    for (const auto& library : c_.syntax.libraries) refuse(library.name, "libraries", names);
    for (const auto& foreign : c_.syntax.externs) refuse(foreign.name, "extern entities", names);
    for (const auto& attachment : c_.syntax.usings) c_.unsupported(attachment.span, "`using`");
    for (const auto& invariant : c_.syntax.invariants) c_.unsupported(invariant.span, "invariants");
  }

  void declare_type(ast::Name name, NamedType named) {
    if (is_builtin_type(name.text)) {
      c_.diags.error("V75", name.span, "`{}` is the name of a built-in type", name.text);
      return;
    }
    NamedType* const entry = &c_.named_types.emplace_back(named);
    c_.names_of(named.owner).types[name.text] = entry;
    if (!named.owner) return;
    c_.types_in_entities[name.text].push_back(entry);
    if (c_.top.types.contains(name.text)) {
      c_.diags.warning("W9", name.span, "`{}` hides the top-level type of that name", name.text);
    }
  }

  TypeId declare_enum(const ast::Enum& syntax, Owner owner) {
    ir::Enum declared{declaration(syntax.name, owner), {}};
    UniqueNames variants(c_);
    for (const ast::Variant& variant : syntax.variants) {
      if (!variant.payload.empty()) {
        c_.unsupported(variant.name.span, "enum payloads");
        return ir::kInvalid;
      }
      if (variants.add(variant.name)) declared.variants.emplace_back(variant.name.text);
    }
    if (declared.variants.size() > kMostVariants) {
      c_.diags.error("V73", syntax.name.span, "an enum has at most {} variants", kMostVariants);
      return ir::kInvalid;
    }
    const ir::EnumId id = ir_.enums.add(std::move(declared));
    if (owner) ir_.entities[*owner].enums.push_back(id);
    return ir_.types.enumeration(id);
  }

  void declare_signal(const ast::Signal& syntax, bool is_event, Owner owner) {
    const ir::SignalId id = ir_.signals.add({declaration(syntax.name, owner), is_event, {}});
    signals_.add(&syntax);
    (is_event ? c_.names_of(owner).events : c_.names_of(owner).errors)[syntax.name.text] = id;
    if (owner) ir_.entities[*owner].signals.push_back(id);
  }

  void declare_data(const ast::DataDeclarations& data, Owner owner, UniqueNames& names) {
    for (const ast::Record& record : data.records) refuse(record.name, "records", names);
    for (const ast::Alias& alias : data.aliases) {
      if (!names.add(alias.name)) continue;
      declare_type(alias.name, {.alias = &alias, .owner = owner, .progress = Progress::waiting});
    }
    for (const ast::Enum& syntax : data.enums) {
      if (!names.add(syntax.name)) continue;
      declare_type(syntax.name, {.type = declare_enum(syntax, owner), .owner = owner});
    }
    for (const ast::Signal& event : data.events) {
      if (names.add(event.name)) declare_signal(event, true, owner);
    }
    for (const ast::Signal& error : data.errors) {
      if (names.add(error.name)) declare_signal(error, false, owner);
    }
  }

  void declare_function(const ast::Function& syntax, Owner owner, UniqueNames& names) {
    if (!names.add(syntax.name)) return;
    c_.functions.add({.syntax = &syntax});
    c_.names_of(owner).functions[syntax.name.text] =
        ir_.functions.add({declaration(syntax.name, owner), {}, {}, {}});
  }

  void declare_entity(const ast::Entity& syntax) {
    const ir::EntityId id = ir_.entities.add({declaration(syntax.name, std::nullopt)});
    ir::Entity& entity = ir_.entities[id];
    Namespace& names = c_.namespaces[c_.namespaces.add({})];
    c_.entities[syntax.name.text] = id;
    UniqueNames types(c_);
    UniqueNames macros(c_);
    UniqueNames values(c_);
    UniqueNames routes(c_);
    declare_data(syntax.data, id, types);
    for (const ast::Function& macro : syntax.macros) declare_function(macro, id, macros);
    for (const ast::Constant& constant : syntax.constants) {
      if (!values.add(constant.header.name)) continue;
      c_.constants.add({.syntax = &constant});
      entity.constants.push_back(ir_.constants.add({declaration(constant.header.name, id)}));
      names.constants[constant.header.name.text] = entity.constants.back();
    }
    for (const ast::Member& member : syntax.members) {
      if (!values.add(member.header.name)) continue;
      c_.members.add(&member);
      entity.members.push_back(ir_.members.add({declaration(member.header.name, id)}));
      names.members[member.header.name.text] = entity.members.back();
      if (!member.is_identity) continue;
      entity.identity.push_back(entity.members.back());
      if (entity.identity.size() == kMostIdentity + 1) {
        c_.diags.error("V73", member.span, "an entity has at most {} identity members",
                       kMostIdentity);
      }
    }
    for (const ast::Route& route : syntax.routes) {
      if (routes.add(route.name)) declare_route(route, id);
    }
  }

  void declare_route(const ast::Route& syntax, ir::EntityId owner) {
    ir::Entity& entity = ir_.entities[owner];
    const ir::RouteId id = ir_.routes.add({declaration(syntax.name, owner)});
    c_.routes.add(&syntax);
    c_.namespaces[owner].routes[syntax.name.text] = id;
    if (syntax.kind != ast::RouteKind::init && syntax.name.text != "constructor") {
      if (syntax.kind != ast::RouteKind::internal) entity.routes.push_back(id);
    } else if (entity.init) {
      c_.diags.error("V12", syntax.name.span, "`{}` already has the init route `{}`", entity.name,
                     ir_[*entity.init].name);
    } else {
      entity.init = id;
    }
  }

  void type_signal(ir::Signal& signal, const ast::Signal& syntax) {
    check_distinct(c_, syntax.fields);
    std::size_t indexed = 0;
    for (const ast::TypedName& field : syntax.fields) {
      signal.fields.push_back({.name = std::string{field.name.text},
                               .type = resolve_type(c_, field.type, signal.owner),
                               .indexed = field.indexed});
      check_public(signal.fields.back().type, field.type.span);
      if (field.indexed && ++indexed == kMostIndexed + 1) {
        c_.diags.error("V36", field.name.span, "an event has at most three `indexed` fields");
      }
    }
  }

  void type_member(ir::Member& member, const ast::Member& syntax) {
    member.is_identity = syntax.is_identity;
    member.type = resolve_type(c_, syntax.header.type, member.owner);
    if (member.is_identity) check_public(member.type, syntax.header.type.span);
  }

  void type_route(ir::Route& route, const ast::Route& syntax) {
    route.parameters = declare_parameters(c_, syntax.parameters, route.owner);
    if (syntax.result) route.result = resolve_type(c_, *syntax.result, route.owner);
    if (syntax.kind == ast::RouteKind::internal) return;
    for (std::size_t i = 0; i < route.parameters.size(); ++i) {
      check_public(ir_[route.parameters[i]].type, syntax.parameters[i].type.span);
    }
    if (route.result && syntax.result) check_public(*route.result, syntax.result->span);
  }

  void check_public(TypeId type, Span span) {
    if (!ir_.is_map(type)) return;
    c_.diags.error("V83", span, "a `HashMap` cannot be passed into or out of a contract");
  }

  Context& c_;
  ir::Module& ir_;
  Store<ir::SignalId, const ast::Signal*> signals_;
};

/// Every name that an expression mentions, whether or not the checker got to it.
Set<std::string_view> mentioned_names(const ast::Program& program) {
  Set<std::string_view> names;
  for (const ast::Expr& expr : program.expressions) {
    if (const auto* const path = std::get_if<ast::Path>(&expr.node))
      names.insert(path->names.back().text);
    if (const auto* const call = std::get_if<ast::Call>(&expr.node))
      names.insert(call->path.back().text);
    if (const auto* const call = std::get_if<ast::MethodCall>(&expr.node))
      names.insert(call->method.text);
  }
  return names;
}

}  // namespace

void declare_all(Context& c) { Declarer(c).run(); }

std::vector<ir::LocalId> declare_parameters(Context& c, const std::vector<ast::TypedName>& list,
                                            Owner owner) {
  check_distinct(c, list);
  return map_each(list, [&](const ast::TypedName& parameter) {
    return c.ir.locals.add(
        {.name = std::string{parameter.name.text}, .type = resolve_type(c, parameter.type, owner)});
  });
}

void report_unused(Context& c) {
  // An error may have kept the checker from the one place that uses a name.
  const auto mentioned = c.diags.has_errors() ? mentioned_names(c.syntax) : Set<std::string_view>{};
  for (const ir::FunctionId id : c.ir.functions.ids()) {
    const ir::Function& function = c.ir[id];
    if (c.functions[id].is_used || function.owner || mentioned.contains(function.name)) continue;
    c.diags.warning("W2", function.span, "the function `{}` is never used", function.name);
  }
  for (const ir::ConstantId id : c.ir.constants.ids()) {
    if (c.constants[id].is_used || mentioned.contains(c.ir[id].name)) continue;
    c.diags.warning("W3", c.ir[id].span, "the constant `{}` is never used", c.ir[id].name);
  }
}

}  // namespace cambrian::check
