#include <array>

#include "check/expressions.h"

// Maps, vectors and texts: their literals and methods.
namespace cambrian::check {
namespace {

using ir::Op;
using ir::TypeKind;

struct Method {
  TypeKind receiver;
  std::string_view name;
  Op op;
};
constexpr auto kMethods = std::to_array<Method>({
    {TypeKind::map, "insert", Op::map_insert},
    {TypeKind::map, "update", Op::map_insert},
    {TypeKind::map, "set", Op::map_insert},
    {TypeKind::map, "remove", Op::map_remove},
    {TypeKind::map, "exists", Op::map_has},
    {TypeKind::map, "contains", Op::map_has},
    {TypeKind::map, "get", Op::map_get},
    {TypeKind::vector, "get", Op::index},
    {TypeKind::vector, "push", Op::push},
    {TypeKind::vector, "set", Op::replace},
    {TypeKind::string, "split", Op::split},
});

/// Any other method of such a type is one of its size.
Op method_op(TypeKind receiver, std::string_view name) {
  const auto* const found = std::ranges::find_if(kMethods, [&](const Method& method) {
    return method.receiver == receiver && method.name == name;
  });
  return found == kMethods.end() ? Op::size : found->op;
}

std::vector<TypeId> parameters_of(Op op, const ir::Type& receiver) {
  switch (op) {
    case Op::size: return {};
    case Op::map_insert: return {receiver.key, receiver.value};
    case Op::index: return {ir::kU256};
    case Op::push: return {receiver.value};
    case Op::replace: return {ir::kU256, receiver.value};
    case Op::split: return {ir::kString};
    default: return {receiver.key};
  }
}

}  // namespace

std::vector<std::string_view> builtin_methods(const ir::Type& type) {
  if (type.kind == TypeKind::option) return {"is_some", "is_none", "unwrap", "unwrap_or"};
  if (type.kind == TypeKind::address) return {"address"};
  const bool is_open = type.kind == TypeKind::untyped_empty;
  if (!type.is_collection() && !type.is_text() && !is_open) return {};
  std::vector<std::string_view> names{"len", "length", "is_empty"};
  for (const Method& method : kMethods) {
    if (method.receiver == type.kind || is_open) names.push_back(method.name);
  }
  return names;
}

ExprId ExprChecker::on(const ast::MapLiteral& e, Span span, Hint slot) {
  if (e.keys.empty()) return ir_.literal(ir::kUntypedEmpty, 0, span);
  if (!slot || !ir_.is_map(slot->type)) {
    if (slot && slot->type != ir::kInvalid) {
      c_.diags.error(slot->code, span, "expected {}, found a map", c_.describe(slot->type));
    }
    return c_.invalid();
  }
  // Each entry nests those before it.
  const Nested nested(c_, e.keys.size());
  nested.demand_room(span);
  const ir::Type& type = ir_[slot->type];
  ExprId map = ir_.literal(slot->type, 0, span);
  for (std::size_t i = 0; i < e.keys.size(); ++i) {
    ir::Exprs operands{map, check(e.keys[i], slot->of(type.key)),
                       check(e.values[i], slot->of(type.value))};
    map = c_.any_invalid(operands) ? c_.invalid()
                                   : ir_.primitive(Op::map_insert, std::move(operands), span);
  }
  return map;
}

ExprId ExprChecker::on(const ast::Array& e, Span span, Hint slot) {
  if (e.items.empty()) return ir_.literal(ir_.types.vector(ir::kUnknown), 0, span);
  Hint element;
  if (slot && ir_[slot->type].kind == TypeKind::vector) element = slot->of(ir_[slot->type].value);
  ir::Exprs items =
      map_each(e.items, [&](const ast::Expr* item) { return result_of(item, element); });
  if (unify(c_, items, span) == ir::kInvalid) return c_.invalid();
  return ir_.primitive(Op::vector, std::move(items), span);
}

ExprId ExprChecker::on(const ast::Index& e, Span span) {
  const ExprId base = typed(infer(e.base));
  const TypeId type = ir_.type_of(base);
  if (type == ir::kInvalid) return base;
  if (type == ir::kUntypedEmpty || type == ir::kUnknown) return ir_.literal(ir::kUnknown, 0, span);
  if (!ir_[type].is_collection() && type != ir::kBytes) {
    c_.diags.error(mismatch_code(), span, "{} cannot be indexed", c_.describe(type))
        .help(type == ir::kString ? "convert it with `as bytes`" : "");
    return c_.invalid();
  }
  const bool is_map = ir_.is_map(type);
  const ExprId key =
      check(e.key, {.type = is_map ? ir_[type].key : ir::kU256, .code = mismatch_code()});
  return c_.is_invalid(key) ? key
                            : ir_.primitive(is_map ? Op::map_get : Op::index, {base, key}, span);
}

/// An empty collection with no other context takes its type from the first thing put into it. An
/// array of untyped numbers only gets one more item.
ExprId ExprChecker::first_element(ExprId untyped, const ast::MethodCall& e, Span span) {
  if (ir_[untyped].is(Op::vector)) {
    ir::Exprs items = ir_[untyped].operands;
    items.push_back(infer(e.arguments[0]));
    if (unify(c_, items, span) == ir::kInvalid) return c_.invalid();
    return ir_.primitive(Op::vector, std::move(items), span);
  }
  ir::Exprs operands = map_each(
      e.arguments, [&](const ast::Expr* given) { return with_default_type(c_, infer(given)); });
  const std::vector<TypeId> parts = ir_.types_of(operands);
  const bool is_map = parts.size() == 2;
  const TypeId type =
      is_map ? map_type(c_, parts[0], parts[1], e.arguments[0]->span) : ir_.types.vector(parts[0]);
  operands.insert(operands.begin(), coerce(c_, untyped, {.type = type, .code = "V76"}));
  if (c_.any_invalid(operands)) return c_.invalid();
  return ir_.primitive(is_map ? Op::map_insert : Op::push, std::move(operands), span);
}

/// `get`, of a map or a `Vec`.
ExprId ExprChecker::lookup(ir::Exprs operands, Span span) {
  const bool is_map = ir_.is_map(ir_.type_of(operands[0]));
  Bindings bindings;
  operands = {share(operands[0], "held", bindings),
              share(operands[1], is_map ? "key" : "position", bindings)};
  const ExprId is_present =
      is_map ? ir_.primitive(Op::map_has, operands, span)
             : ir_.primitive(Op::less, {operands[1], ir_.primitive(Op::size, {operands[0]}, span)},
                             span);
  const ExprId found =
      ir_.some(ir_.primitive(is_map ? Op::map_get : Op::index, operands, span), span);
  return ir_.let(bindings,
                 ir_.branch(is_present, found, ir_.literal(ir_.type_of(found), 0, span), span));
}

ExprId ExprChecker::collection_method(ExprId receiver, const ast::MethodCall& e, Span span,
                                      Hint slot) {
  const std::string_view name = e.method.text;
  const bool inserts = method_op(TypeKind::map, name) == Op::map_insert &&
                       e.arguments.size() == 2 && c_.kind_of(receiver) != TypeKind::vector;
  const bool pushes = name == "push" && e.arguments.size() == 1;
  if (c_.type_of(receiver).is_partial) {
    if (slot && (ir_[slot->type].is_collection() || slot->type == ir::kInvalid)) {
      receiver = coerce(c_, receiver, *slot);
    } else if (inserts || pushes) {
      return first_element(receiver, e, span);
    } else if (method_op(TypeKind::map, name) == Op::size && e.arguments.empty() &&
               c_.ir[receiver].is_zero()) {
      return ir_.literal(name == "is_empty" ? ir::kBool : ir::kU256, name == "is_empty" ? 1 : 0,
                         span);
    }
    receiver = with_default_type(c_, receiver);
    return c_.is_invalid(receiver) ? receiver : method(receiver, e, span, slot);
  }
  const ir::Type& type = c_.type_of(receiver);
  const Op op = method_op(type.kind, name);
  std::optional<ir::Exprs> operands =
      arguments(e.arguments, parameters_of(op, type), e.method, call_codes());
  if (!operands) return c_.invalid();
  operands->insert(operands->begin(), receiver);
  if (name == "get") return lookup(std::move(*operands), span);
  const ExprId result = ir_.primitive(op, std::move(*operands), span);
  if (name != "is_empty") return result;
  return ir_.primitive(Op::equal, {result, ir_.literal(ir::kU256, 0)}, span);
}

}  // namespace cambrian::check
