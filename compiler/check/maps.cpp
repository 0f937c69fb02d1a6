#include <array>

#include "check/expressions.h"

namespace cambrian::check {
namespace {

using ir::Op;

struct Method {
  std::string_view name;
  Op op;
};
constexpr auto kMethods = std::to_array<Method>({
    {"insert", Op::map_insert},
    {"update", Op::map_insert},
    {"set", Op::map_insert},
    {"remove", Op::map_remove},
    {"exists", Op::map_has},
    {"contains", Op::map_has},
    {"len", Op::map_size},
    {"length", Op::map_size},
    {"is_empty", Op::map_size},
});
constexpr auto kUnsupportedMethods = std::to_array<std::string_view>(
    {"get", "keys", "values", "iter", "map", "filter", "enumerate", "take", "collect", "fold"});

}  // namespace

ExprId ExprChecker::on(const ast::MapLiteral& e, Span span, Hint slot) {
  if (e.keys.empty()) return ir_.literal(ir::kUntypedMap, 0, span);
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
    const ExprId key = check(e.keys[i], {.type = type.key, .code = slot->code});
    const ExprId value = check(e.values[i], {.type = type.value, .code = slot->code});
    const bool is_valid = !c_.is_invalid(map) && !c_.is_invalid(key) && !c_.is_invalid(value);
    map = is_valid ? ir_.primitive(Op::map_insert, {map, key, value}, span) : c_.invalid();
  }
  return map;
}

ExprId ExprChecker::on(const ast::Index& e, Span span) {
  const ExprId map = with_default_type(c_, infer(e.base));
  if (c_.is_invalid(map)) return map;
  const TypeId type = ir_.type_of(map);
  if (!ir_.is_map(type)) {
    c_.diags.error(mismatch_code(), span, "{} cannot be indexed", c_.describe(type));
    return c_.invalid();
  }
  const ExprId key = check(e.key, {.type = ir_[type].key, .code = mismatch_code()});
  return c_.is_invalid(key) ? key : ir_.primitive(Op::map_get, {map, key}, span);
}

/// An empty map with no other context takes its type from the first entry put into it.
ExprId ExprChecker::first_insert(ExprId empty, const ast::MethodCall& e, Span span) {
  const ExprId key = with_default_type(c_, infer(e.arguments[0]));
  const ExprId value = with_default_type(c_, infer(e.arguments[1]));
  if (c_.is_invalid(key) || c_.is_invalid(value)) return c_.invalid();
  if (c_.kind_of(key) == ir::TypeKind::map) {
    c_.diags.error("V76", ir_[key].span, "a map cannot be a key");
    return c_.invalid();
  }
  const TypeId type = ir_.types.map(ir_.type_of(key), ir_.type_of(value));
  return ir_.primitive(Op::map_insert,
                       {coerce(c_, empty, {.type = type, .code = "V76"}), key, value}, span);
}

ExprId ExprChecker::map_method(ExprId map, const ast::MethodCall& e, Span span, Hint slot) {
  const std::string_view name = e.method.text;
  const auto* const method = std::ranges::find(kMethods, name, &Method::name);
  if (contains(kUnsupportedMethods, name))
    return refuse(e.method.span, fmt::format("`.{}` on a map", name));
  if (method == kMethods.end()) {
    c_.diags.error("V8", e.method.span, "a map has no method `{}`", name)
        .suggest(name, map_each(kMethods, [](const Method& known) { return known.name; }));
    return c_.invalid();
  }
  if (ir_.type_of(map) == ir::kUntypedMap) {
    if (slot && (ir_.is_map(slot->type) || slot->type == ir::kInvalid)) {
      map = coerce(c_, map, *slot);
    } else if (method->op == Op::map_insert && e.arguments.size() == 2) {
      return first_insert(map, e, span);
    }
    map = with_default_type(c_, map);
    if (c_.is_invalid(map)) return map;
  }
  const ir::Type& type = ir_[ir_.type_of(map)];
  std::vector<TypeId> parameters;
  if (method->op != Op::map_size) parameters.push_back(type.key);
  if (method->op == Op::map_insert) parameters.push_back(type.value);
  std::optional<ir::Exprs> operands = arguments(e.arguments, parameters, e.method, call_codes());
  if (!operands) return c_.invalid();
  operands->insert(operands->begin(), map);
  const ExprId result = ir_.primitive(method->op, std::move(*operands), span);
  if (name != "is_empty") return result;
  return ir_.primitive(Op::equal, {result, ir_.literal(ir::kU256, 0)}, span);
}

}  // namespace cambrian::check
