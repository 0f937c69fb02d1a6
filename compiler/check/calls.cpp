#include "check/builtins.h"
#include "support/text.h"

namespace cambrian::check {

std::optional<ir::Exprs> ExprChecker::arguments(const ast::Exprs& given,
                                                const std::vector<TypeId>& types, ast::Name callee,
                                                CallCodes codes) {
  if (!c_.has_arguments(codes.count, callee, types.size(), given.size())) return std::nullopt;
  ir::Exprs values;
  values.reserve(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    values.push_back(check(given[i], {.type = types[i], .code = codes.type}));
  }
  return c_.any_invalid(values) ? std::nullopt : std::optional{std::move(values)};
}

ExprId ExprChecker::apply(ir::FunctionId id, ast::Name name, const ast::Exprs& given, Span span,
                          std::optional<ExprId> receiver) {
  c_.functions[id].is_used = true;
  if (!check_function(c_, id, name.span)) return c_.invalid();
  std::vector<TypeId> types = ir_.types_of(ir_[id].parameters);
  if (receiver) types.erase(types.begin());
  std::optional<ir::Exprs> values = arguments(given, types, name, call_codes());
  if (!values) return c_.invalid();
  if (receiver) values->insert(values->begin(), *receiver);
  return ir_.add(ir::Apply{id}, std::move(*values), ir_[id].result, span);
}

ExprId ExprChecker::query(ExprId target, ir::RouteId id, const ast::Exprs& given, ast::Name name,
                          Span span) {
  const ir::Route& route = ir_[id];
  if (route.role == ir::Route::Role::internal) {
    c_.diags.error("T2", name.span, "`{}` is private", name.text);
  } else if (!route.is_read_only()) {
    c_.diags
        .error("T54", name.span, "`{}` is not read-only, so an expression cannot call it",
               name.text)
        .help(fmt::format("use the step `call {}(...)` and then `result`", name.text));
  } else if (!route.result) {
    c_.diags.error("T53", name.span, "`{}` has no result", name.text);
  } else if (auto values = arguments(given, ir_.types_of(route.parameters), name,
                                     {.count = "T3", .type = "T53"})) {
    values->insert(values->begin(), target);
    return ir_.add(ir::Query{id}, std::move(*values), *route.result, span);
  }
  return c_.invalid();
}

ExprId ExprChecker::plain_call(ast::Name name, const ast::Exprs& given, Span span) {
  const ir::FunctionId* function = home_.entity ? nullptr : find_in(home_.functions, name.text);
  if (function == nullptr) function = find_in(c_.top.functions, name.text);
  const ir::RouteId* const route = test.subject ? find_in(home_.routes, name.text) : nullptr;
  if (test.call && (name.text != "old" || (route == nullptr && function == nullptr))) {
    if (const std::optional<ExprId> answered = test.call(name, given, span)) return *answered;
  }
  // A route may share its name with the function behind it, and then the arguments tell them apart.
  if (function != nullptr &&
      (route == nullptr || c_.functions[*function].syntax->parameters.size() == given.size())) {
    return apply(*function, name, given, span);
  }
  if (route != nullptr && test.subject) {
    const ExprId result = query(*test.subject, *route, given, name, span);
    if (!c_.is_invalid(result)) use_subject(span);
    return result;
  }
  if (name.text == "address" && given.size() == 1) {
    return cast(c_, infer(given[0]), ir::kAddress, span);
  }
  if (name.text == "hashOf") {
    return check_builtin({.checker = *this, .callee = name, .given = given, .span = span});
  }
  const auto* const state = name.text == "addressOf" && given.size() == 1
                                ? std::get_if<ast::MethodCall>(&given[0]->node)
                                : nullptr;
  const Namespace* const names = state == nullptr ? nullptr : named_space(state->receiver);
  if (names == nullptr || !names->entity || state->method.text != "state")
    return unknown_function(name);
  return address_of(*names->entity, state->arguments,
                    {.text = ir_[*names->entity].name, .span = span}, call_codes());
}

ExprId ExprChecker::unknown_function(ast::Name name) {
  for (const std::string_view path : builtin_paths()) {
    if (!path.starts_with("std::") || path.substr(path.rfind(':') + 1) != name.text) continue;
    c_.diags.error("V49", name.span, "`{}` needs its path", name.text)
        .help(fmt::format("write `{}`", path));
    return c_.invalid();
  }
  Diagnostic& error = c_.diags.error("V8", name.span, "there is no function `{}`", name.text);
  std::vector<std::string_view> known = names_in(c_.top.functions);
  if (test.subject) append(known, names_in(home_.routes));
  error.suggest(name.text, known);
  if (home_.routes.contains(name.text)) {
    error.help(place_ == Place::test
                   ? fmt::format("name the instance, as in `a.{}(...)`", name.text)
                   : "only a test can call a route as a function; share a `macro` instead");
  }
  if (home_.functions.contains(name.text)) {
    error.help(fmt::format("a macro is called as `@{}(...)`", name.text));
  }
  for (const auto& [library, names] : c_.libraries) {
    if (names->functions.contains(name.text))
      error.help(fmt::format("write `{}::{}`", library, name.text));
  }
  return c_.invalid();
}

ExprId ExprChecker::library_call(const Namespace& library, ast::Name name, const ast::Exprs& given,
                                 Span span) {
  if (const auto* const function = find_in(library.functions, name.text)) {
    return apply(*function, name, given, span);
  }
  c_.diags.error("V8", name.span, "the library has no function `{}`", name.text)
      .suggest(name.text, names_in(library.functions));
  return c_.invalid();
}

ExprId ExprChecker::namespaced_call(const ast::Call& e, Span span, Hint slot) {
  const std::string path =
      join(map_each(e.path, [](ast::Name n) { return std::string{n.text}; }), "::");
  const ast::Name callee{.text = path, .span = e.path.front().span.to(e.path.back().span)};
  const std::string_view space = e.path[0].text;
  if (path == "HashMap::new") {
    return arguments(e.arguments, {}, callee, call_codes())
               ? ir_.literal(ir::kUntypedEmpty, 0, span)
               : c_.invalid();
  }
  if (contains(builtin_paths(), path)) {
    return check_builtin(
        {.checker = *this, .callee = callee, .given = e.arguments, .span = span, .slot = slot});
  }
  if (e.path.size() == 2) {
    if (const auto* const library = find_in(c_.libraries, space)) {
      return library_call(**library, e.path[1], e.arguments, span);
    }
    if (const std::optional<TypeId> type = find_type(c_, e.path[0], home_)) {
      const std::optional<ExprId> built = variant(*type, e.path[1], &e.arguments, span);
      if (built) return *built;
      if (!ir_[ir_.unboxed(*type)].variants.empty())
        return type_constant(e.path[0], e.path[1], span);
    }
    if (space == "trace") return trace_accessor(e.path[1], &e.arguments, span);
  }
  if (space == "gosh") {
    c_.diags.error("E15", span, "`gosh::` values exist only on TVM chains");
  } else {
    c_.diags
        .error(space == "std" ? Code{"E25"} : Code{"E16"}, callee.span, "there is no function `{}`",
               path)
        .suggest(path, builtin_paths());
  }
  return c_.invalid();
}

ExprId ExprChecker::on(const ast::Call& e, Span span, Hint slot) {
  return e.path.size() == 1 ? plain_call(e.path[0], e.arguments, span)
                            : namespaced_call(e, span, slot);
}

ExprId ExprChecker::on(const ast::MacroCall& e, Span span) {
  if (!allow_impure(span)) return c_.invalid();
  const ir::FunctionId* const macro = find_in(home_.functions, e.macro.text);
  if (place_ == Place::test) {
    c_.diags.error("V8", span, "a test cannot call a macro")
        .help("return it from a `view` route, and call that");
  } else if (macro == nullptr) {
    c_.diags.error("V8", e.macro.span, "there is no macro `{}`", e.macro.text)
        .suggest(e.macro.text, names_in(home_.functions));
  } else {
    return apply(*macro, e.macro, e.arguments, span);
  }
  return c_.invalid();
}

ExprId ExprChecker::address_of(ir::EntityId entity, const ast::Exprs& identity, ast::Name name,
                               CallCodes codes) {
  if (c_.find_own_entity(name, "V8") == nullptr) return c_.invalid();
  const auto types = map_each(ir_[entity].identity, [&](ir::MemberId id) { return ir_[id].type; });
  const auto values = arguments(identity, types, name, codes);
  if (!values || !allow_impure(name.span)) return c_.invalid();
  return ir_.add(ir::AddressOf{entity}, *values, ir_.types.address_of(entity), name.span);
}

ExprId ExprChecker::on(const ast::AddressOf& e, Span span) {
  if (place_ != Place::test) {
    c_.diags.error("E16", span, "`address_of` is only for tests")
        .help(fmt::format("write `{}.address(...)`", e.entity.text));
    return c_.invalid();
  }
  const ir::EntityId* const entity = c_.find_own_entity(e.entity, "V8");
  if (entity == nullptr) return c_.invalid();
  return address_of(*entity, e.arguments, {.text = e.entity.text, .span = span}, call_codes());
}

std::optional<ExprId> ExprChecker::static_method(const ast::MethodCall& e, Span span) {
  const Namespace* const names = named_space(e.receiver);
  if (names == nullptr)
    return lacks_instance(e.receiver) ? std::optional{c_.invalid()} : std::nullopt;
  if (!names->entity) return library_call(*names, e.method, e.arguments, span);
  const std::string& entity = ir_[*names->entity].name;
  if (e.method.text == "address") {
    return address_of(*names->entity, e.arguments, {.text = entity, .span = span}, call_codes());
  }
  c_.diags
      .error("V8", e.method.span, "`{}` is an entity, and has no method `{}`", entity,
             e.method.text)
      .help(fmt::format("an instance is written `{}.address(...)`", entity));
  return c_.invalid();
}

ExprId ExprChecker::method(ExprId receiver, const ast::MethodCall& e, Span span, Hint slot) {
  const std::string_view name = e.method.text;
  std::vector<std::string_view> known = builtin_methods(c_.type_of(receiver));
  if (contains(known, name)) {
    if (c_.kind_of(receiver) == ir::TypeKind::option) return option_method(receiver, e, span, slot);
    if (name != "address") return collection_method(receiver, e, span, slot);
    if (e.arguments.empty()) return cast(c_, receiver, ir::kAddress, span);
  }
  receiver = with_default_type(c_, receiver);
  if (c_.is_invalid(receiver)) return receiver;
  const TypeId type = ir_.type_of(receiver);
  const Owner entity = ir_[type].entity;
  if (entity && place_ == Place::test) {
    const Table<ir::RouteId>& routes = c_.namespaces[*entity].routes;
    if (const auto* const route = find_in(routes, name))
      return query(receiver, *route, e.arguments, e.method, span);
    append(known, names_in(routes));
  }
  for (const TypeId holder : {type, entity ? ir::kAddress : type}) {
    const auto attached = c_.methods.find({name, holder});
    if (attached == c_.methods.end()) continue;
    return apply(attached->second, e.method, e.arguments, span, ir_.convert(receiver, holder));
  }
  Diagnostic& error =
      c_.diags.error(entity && place_ == Place::test ? Code{"T29"} : Code{"V8"}, e.method.span,
                     "{} has no method `{}`", c_.describe(type), name);
  error.suggest(name, known);
  if (entity && place_ != Place::test && c_.namespaces[*entity].routes.contains(name)) {
    error.help(fmt::format("a route is reached by a send: `var x = {}(...) ~> ...;`", name));
  }
  return c_.invalid();
}

}  // namespace cambrian::check
