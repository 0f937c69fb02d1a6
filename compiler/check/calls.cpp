#include <array>

#include "check/expressions.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

constexpr auto kLibraryFunctions = std::to_array<std::string_view>({
    "std::math::min",       "std::math::max",       "std::math::minmax",    "std::math::clamp",
    "std::math::abs",       "std::math::sign",      "std::math::divmod",    "std::math::divc",
    "std::math::divr",      "std::math::muldiv",    "std::math::muldivmod", "std::math::pow",
    "std::math::modpow2",   "std::str::format",     "std::str::parse_u8",   "std::str::parse_u16",
    "std::str::parse_u32",  "std::str::parse_u64",  "std::str::parse_u128", "std::str::parse_U256",
    "std::str::parse_i8",   "std::str::parse_i16",  "std::str::parse_i32",  "std::str::parse_i64",
    "std::str::parse_i128", "std::str::parse_uint", "std::str::parse_int",  "std::crypto::sha256",
    "evm::keccak256",       "evm::keccak256Packed", "evm::sha256",          "evm::ripemd160",
    "evm::ecrecover",       "evm::balance",         "evm::blockhash",
});

const std::string_view* library_function_named(std::string_view name) {
  const auto* const found = std::ranges::find_if(kLibraryFunctions, [&](std::string_view path) {
    return path.starts_with("std::") && path.substr(path.rfind(':') + 1) == name;
  });
  return found == kLibraryFunctions.end() ? nullptr : found;
}

std::vector<TypeId> field_types(const ir::Signal& signal) {
  return map_each(signal.fields, [](const ir::Signal::Field& field) { return field.type; });
}

}  // namespace

std::optional<ir::Exprs> ExprChecker::arguments(const ast::Exprs& given,
                                                const std::vector<TypeId>& types, ast::Name callee,
                                                CallCodes codes) {
  if (given.size() != types.size()) {
    c_.diags.error(codes.count, callee.span, "`{}` takes {}, not {}", callee.text,
                   counted(types.size(), "argument"), given.size());
    return std::nullopt;
  }
  ir::Exprs values;
  values.reserve(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    values.push_back(check(given[i], {.type = types[i], .code = codes.type}));
  }
  if (std::ranges::any_of(values, [&](ExprId id) { return c_.is_invalid(id); }))
    return std::nullopt;
  return values;
}

std::optional<ir::Exprs> ExprChecker::arguments(const ast::Exprs& given,
                                                const std::vector<ir::LocalId>& parameters,
                                                ast::Name callee, CallCodes codes) {
  return arguments(given, map_each(parameters, [&](ir::LocalId id) { return ir_[id].type; }),
                   callee, codes);
}

ExprId ExprChecker::apply(ir::FunctionId id, ast::Name name, const ast::Exprs& given, Span span) {
  c_.functions[id].is_used = true;
  if (!check_function(c_, id, name.span)) return c_.invalid();
  const auto values = arguments(given, ir_[id].parameters, name, call_codes());
  return values ? ir_.add(ir::Apply{id}, *values, ir_[id].result, span) : c_.invalid();
}

ExprId ExprChecker::query(ir::RouteId id, ast::Name name, const ast::Exprs& given, Span span) {
  const ir::Route& route = ir_[id];
  if (c_.routes[id]->kind == ast::RouteKind::internal) {
    c_.diags.error("T2", name.span, "`{}` is private", name.text);
  } else if (!route.is_read_only()) {
    c_.diags
        .error("T54", name.span, "`{}` is not read-only, so an expression cannot call it",
               name.text)
        .help(fmt::format("use the step `call {}(...)` and then `result`", name.text));
  } else if (!route.result) {
    c_.diags.error("T53", name.span, "`{}` has no result", name.text);
  } else if (const auto values =
                 arguments(given, route.parameters, name, {.count = "T3", .type = "T53"})) {
    use_subject(span);
    return ir_.add(ir::Query{id}, *values, *route.result, span);
  }
  return c_.invalid();
}

ExprId ExprChecker::plain_call(ast::Name name, const ast::Exprs& given, Span span) {
  if (const auto* const function = find_in(c_.top.functions, name.text)) {
    return apply(*function, name, given, span);
  }
  const Namespace& own = c_.names_of(entity_);
  const ir::RouteId* const route = find_in(own.routes, name.text);
  if (route != nullptr && place_ == Place::test) return query(*route, name, given, span);
  if (name.text == "address" && given.size() == 1)
    return cast(c_, infer(given[0]), ir::kAddress, span);
  if (name.text == "hashOf") return refuse(span, "hashes");
  if (name.text == "addressOf" && given.size() == 1) {
    const auto* const state = std::get_if<ast::MethodCall>(&given[0]->node);
    const auto entity = state == nullptr ? std::nullopt : named_entity(state->receiver);
    if (entity && state->method.text == "state") {
      return address_of(*entity, state->arguments, {.text = ir_[*entity].name, .span = span},
                        call_codes());
    }
  }
  if (const auto* const path = library_function_named(name.text)) {
    c_.diags.error("V49", name.span, "`{}` needs its path", name.text)
        .help(fmt::format("write `{}`", *path));
    return c_.invalid();
  }
  Diagnostic& error = c_.diags.error("V8", name.span, "there is no function `{}`", name.text);
  std::vector<std::string_view> known = names_in(c_.top.functions);
  if (place_ == Place::test) append(known, names_in(own.routes));
  error.suggest(name.text, known);
  if (route != nullptr)
    error.help("only a test can call a route as a function; share a `macro` instead");
  if (own.functions.contains(name.text))
    error.help(fmt::format("a macro is called as `@{}(...)`", name.text));
  return c_.invalid();
}

ExprId ExprChecker::namespaced_call(const ast::Call& e, Span span) {
  const std::string path =
      join(map_each(e.path, [](ast::Name n) { return std::string{n.text}; }), "::");
  const ast::Name callee{.text = path, .span = e.path.front().span.to(e.path.back().span)};
  const std::string_view space = e.path[0].text;
  if (path == "HashMap::new") {
    return arguments(e.arguments, std::vector<TypeId>{}, callee, call_codes())
               ? ir_.literal(ir::kUntypedMap, 0, span)
               : c_.invalid();
  }
  if (path == "evm::balance") {
    const auto account = arguments(e.arguments, std::vector{ir::kAddress}, callee, call_codes());
    return account && allow_impure(span) ? ir_.primitive(ir::Op::balance, *account, span)
                                         : c_.invalid();
  }
  if (contains(kLibraryFunctions, path)) return refuse(callee.span, fmt::format("`{}`", path));
  if (space == "gosh") {
    c_.diags.error("E15", span, "`gosh::` values exist only on TVM chains");
  } else if (find_type(c_, e.path[0], entity_) != ir::kInvalid) {
    c_.diags
        .error(space == "std" ? Code{"E25"} : Code{"E16"}, callee.span, "there is no function `{}`",
               path)
        .suggest(path, kLibraryFunctions);
  }
  return c_.invalid();
}

ExprId ExprChecker::on(const ast::Call& e, Span span) {
  return e.path.size() == 1 ? plain_call(e.path[0], e.arguments, span) : namespaced_call(e, span);
}

ExprId ExprChecker::on(const ast::MacroCall& e, Span span) {
  if (!allow_impure(span)) return c_.invalid();
  const Table<ir::FunctionId>& macros = c_.names_of(entity_).functions;
  const ir::FunctionId* const macro = find_in(macros, e.macro.text);
  if (place_ == Place::test) {
    c_.diags.error("V8", span, "a test cannot call a macro")
        .help("return it from a `view` route, and call that");
  } else if (macro == nullptr) {
    c_.diags.error("V8", e.macro.span, "there is no macro `{}`", e.macro.text)
        .suggest(e.macro.text, names_in(macros));
  } else {
    return apply(*macro, e.macro, e.arguments, span);
  }
  return c_.invalid();
}

ExprId ExprChecker::address_of(ir::EntityId entity, const ast::Exprs& identity, ast::Name name,
                               CallCodes codes) {
  const auto types = map_each(ir_[entity].identity, [&](ir::MemberId id) { return ir_[id].type; });
  const auto values = arguments(identity, types, name, codes);
  if (!values || !allow_impure(name.span)) return c_.invalid();
  return ir_.add(ir::AddressOf{entity}, *values, ir_.types.address_of(entity), name.span);
}

ExprId ExprChecker::on(const ast::AddressOf& e, Span span) {
  const ir::EntityId* const entity = find_in(c_.entities, e.entity.text);
  if (place_ != Place::test) {
    c_.diags.error("E16", span, "`address_of` is only for tests")
        .help(fmt::format("write `{}.address(...)`", e.entity.text));
    return c_.invalid();
  }
  if (entity == nullptr) return unknown_name(e.entity);
  return address_of(*entity, e.arguments, {.text = e.entity.text, .span = span}, call_codes());
}

std::optional<ir::EntityId> ExprChecker::named_entity(const ast::Expr* expr) {
  const auto* const path = std::get_if<ast::Path>(&expr->node);
  if (path == nullptr || path->names.size() != 1) return std::nullopt;
  const std::string_view name = path->names[0].text;
  const ir::EntityId* const entity = find_in(c_.entities, name);
  const bool is_value =
      variables_.find(name) != nullptr || c_.names_of(entity_).members.contains(name);
  return entity == nullptr || is_value ? std::nullopt : std::optional{*entity};
}

ExprId ExprChecker::on(const ast::MethodCall& e, Span span, Hint slot) {
  const std::string_view method = e.method.text;
  if (const auto entity = named_entity(e.receiver); entity && method == "address") {
    return address_of(*entity, e.arguments, {.text = ir_[*entity].name, .span = span},
                      call_codes());
  }
  if (std::holds_alternative<ast::Range>(e.receiver->node)) return refuse(span, "iteration");
  // A slot's type reaches through the methods that return the map itself.
  const bool keeps_type = contains(std::array{"insert", "update", "set", "remove"}, method);
  const ExprId receiver =
      elaborate(e.receiver, keeps_type && slot && ir_.is_map(slot->type) ? slot : std::nullopt);
  const ir::TypeKind kind = c_.kind_of(receiver);
  if (kind == ir::TypeKind::invalid) return receiver;
  if (kind == ir::TypeKind::map || kind == ir::TypeKind::untyped_map) {
    return map_method(receiver, e, span, slot);
  }
  if (kind == ir::TypeKind::address && method == "address" && e.arguments.empty()) {
    return cast(c_, receiver, ir::kAddress, span);
  }
  if (ir_[ir_.type_of(receiver)].entity && place_ == Place::test) return refuse(span, "peers");
  // A refused `using` may have been meant to add this method.
  if (c_.syntax.usings.empty()) {
    c_.diags.error("V8", e.method.span, "{} has no method `{}`", c_.describe(ir_.type_of(receiver)),
                   method);
  }
  return c_.invalid();
}

const ir::SignalId* ExprChecker::find_signal(ast::Name name, bool is_event) {
  std::vector<std::string_view> known;
  for (const Namespace* const names : {&c_.names_of(entity_), &c_.top}) {
    const Table<ir::SignalId>& signals = is_event ? names->events : names->errors;
    if (const ir::SignalId* const found = find_in(signals, name.text)) return found;
    append(known, names_in(signals));
  }
  c_.diags
      .error(is_event ? Code{"V34"} : Code{"V38"}, name.span, "there is no {} `{}`",
             is_event ? "event" : "error", name.text)
      .suggest(name.text, known);
  return nullptr;
}

ir::Failure ExprChecker::failure(const ast::Throw& thrown) {
  using Kind = ir::Failure::Kind;
  if (thrown.code) return {.kind = Kind::code, .code = *thrown.code};
  if (!thrown.error) return {.kind = Kind::any};
  ir::Failure result{.kind = Kind::panic};
  std::vector<TypeId> types{ir::kU256};
  if (place_ != Place::test || thrown.error->text != "Panic") {
    const ir::SignalId* const error = find_signal(*thrown.error, false);
    if (error == nullptr) return {.kind = Kind::any};
    result = {.kind = Kind::error, .error = *error};
    types = field_types(ir_[*error]);
  }
  // An expectation without parentheses takes any arguments.
  if (!thrown.arguments && place_ == Place::test) return result;
  result.arguments = arguments(thrown.arguments.value_or(ast::Exprs{}), types, *thrown.error,
                               {.count = "V39", .type = "V39"})
                         .value_or(ir::Exprs{});
  return result;
}

ir::Emit ExprChecker::log(ast::Name event, const ast::Exprs& given) {
  const ir::SignalId* const found = find_signal(event, true);
  if (found == nullptr) return {};
  const auto values =
      arguments(given, field_types(ir_[*found]), event, {.count = "V35", .type = "V35"});
  return {.event = *found, .arguments = values.value_or(ir::Exprs{})};
}

}  // namespace cambrian::check
