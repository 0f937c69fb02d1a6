#include "ir/module.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cambrian::ir {
namespace {

constexpr std::uint32_t kLargestSize = 1U << 30U;

void include(Facts& facts, const Facts& part) {
  facts.flags |= part.flags;
  facts.size = std::min(facts.size + part.size, kLargestSize);
  facts.depth = std::max(facts.depth, part.depth + 1);
}

unsigned own_reads(const Expr& expr) {
  if (expr.as<MemberRef>() != nullptr || expr.as<Query>() != nullptr) return Facts::reads_state;
  if (expr.as<AddressOf>() != nullptr) return Facts::predicts_address;
  if (expr.is(Op::balance)) return Facts::reads_context;
  const auto* const context = expr.as<ContextRef>();
  if (context == nullptr) return 0;
  if (context->field == ContextField::sender) return Facts::reads_context | Facts::reads_sender;
  if (context->field == ContextField::value) return Facts::reads_context | Facts::reads_value;
  return Facts::reads_context;
}

}  // namespace

std::string_view spelling(Op op) {
  constexpr auto kSpellings = std::to_array<std::string_view>(
      {"+",  "-",  "*",  "/",       "%",   "+%",  "-%",   "*%",     "&",      "|",
       "^",  "<<", ">>", "==",      "!=",  "<",   "<=",   ">",      ">=",     "&&",
       "||", "!",  "as", "balance", "get", "has", "size", "insert", "remove", "only"});
  static_assert(kSpellings.size() == index_of(Op::map_only) + 1);
  return kSpellings[index_of(op)];
}

Op opposite(Op op) {
  switch (op) {
    case Op::equal: return Op::unequal;
    case Op::unequal: return Op::equal;
    case Op::less: return Op::greater_equal;
    case Op::less_equal: return Op::greater;
    case Op::greater: return Op::less_equal;
    default: return Op::less;
  }
}

std::string_view spelling(ContextField field) {
  constexpr auto kSpellings = std::to_array<std::string_view>(
      {"sender", "value", "self", "timestamp", "blockNumber", "chainId", "origin", "coinbase",
       "baseFee", "gasPrice", "prevrandao", "skipsFrom"});
  static_assert(kSpellings.size() == index_of(ContextField::skips_from) + 1);
  return kSpellings[index_of(field)];
}

bool always_exits(const Stmt& stmt) {
  if (const auto* const choice = stmt.as<If>()) {
    return always_exits(choice->then) && always_exits(choice->otherwise);
  }
  return stmt.as<Return>() != nullptr || stmt.as<Fail>() != nullptr;
}

bool always_exits(const Block& block) {
  return std::ranges::any_of(block, [](const Stmt& stmt) { return always_exits(stmt); });
}

std::string Module::type_name(TypeId id) const {
  const Type& type = types[id];
  switch (type.kind) {
    case TypeKind::boolean: return "bool";
    case TypeKind::integer:
      if (id == kU256) return "U256";
      return fmt::format("{}{}", type.number.is_signed ? 'i' : 'u', type.number.bits);
    case TypeKind::address:
      return type.entity ? fmt::format("Address<{}>", entities[*type.entity].name) : "address";
    case TypeKind::enumeration: return enums[type.enumeration].name;
    case TypeKind::map:
      return fmt::format("HashMap<{}, {}>", type_name(type.key), type_name(type.value));
    case TypeKind::untyped_integer: return "integer";
    case TypeKind::untyped_map: return "HashMap";
    case TypeKind::invalid: break;
  }
  return "?";
}

Word Module::max_of(TypeId id) const {
  const Type& type = types[id];
  if (type.kind == TypeKind::enumeration) return enums[type.enumeration].variants.size() - 1;
  return type.number.max();
}

TypeId Module::type_below(TypeId id, std::size_t keys) const {
  for (; keys > 0; --keys) id = types[id].value;
  return id;
}

std::vector<Local> Module::deployment_parameters(EntityId id) const {
  const Entity& entity = entities[id];
  std::vector<Local> parameters = map_each(entity.identity, [&](MemberId member) {
    return Local{.name = members[member].name, .type = members[member].type};
  });
  if (entity.init) {
    for (const LocalId local : routes[*entity.init].parameters) parameters.push_back(locals[local]);
  }
  return parameters;
}

std::optional<Word> Module::known_word(ExprId id) const {
  if (const auto* const given = exprs[id].as<Literal>()) return given->value;
  if (const auto* const named = exprs[id].as<ConstantRef>())
    return constants[named->constant].value;
  return std::nullopt;
}

unsigned Module::own_failures(const Expr& expr) const {
  if (expr.as<Query>() != nullptr) return Facts::kFails;
  if (expr.is(Op::add) || expr.is(Op::subtract) || expr.is(Op::multiply)) return Facts::overflows;
  const IntType number = types[expr.type].number;
  if (expr.is(Op::convert)) {
    return number.covers(types[type_of(expr.operands[0])].number) ? 0 : unsigned{Facts::overflows};
  }
  if (!expr.is(Op::divide) && !expr.is(Op::remainder)) return 0;
  const std::optional<Word> divisor = known_word(expr.operands[1]);
  unsigned flags = !divisor || divisor->is_zero() ? unsigned{Facts::divides_by_zero} : 0;
  if (expr.is(Op::divide) && number.is_signed && (!divisor || *divisor == -Word{1})) {
    flags |= Facts::overflows;
  }
  return flags;
}

ExprId Module::add(ExprNode node, Exprs operands, TypeId type, Span span) {
  Expr expr{.node = node, .operands = std::move(operands), .type = type, .span = span};
  expr.facts.flags = own_failures(expr) | own_reads(expr);
  for (const ExprId operand : expr.operands) include(expr.facts, exprs[operand].facts);
  if (const auto* const apply = expr.as<Apply>()) {
    include(expr.facts, exprs[functions[apply->function].body].facts);
  }
  return exprs.add(std::move(expr));
}

ExprId Module::literal(TypeId type, const Word& value, Span span) {
  return add(Literal{value}, {}, type, span);
}

ExprId Module::read(LocalId local, Span span) {
  return add(LocalRef{local}, {}, locals[local].type, span);
}

ExprId Module::context(ContextField field, TypeId type, Span span) {
  return add(ContextRef{field}, {}, type, span);
}

ExprId Module::primitive(Op op, Exprs operands, Span span) {
  TypeId type = type_of(operands[0]);
  if (is_comparison(op) || op == Op::map_has || op == Op::map_only) type = kBool;
  if (op == Op::map_size || op == Op::balance) type = kU256;
  if (op == Op::map_get) type = types[type].value;
  return add(Primitive{op}, std::move(operands), type, span);
}

ExprId Module::branch(ExprId condition, ExprId then, ExprId otherwise, Span span) {
  return add(Branch{}, {condition, then, otherwise}, type_of(then), span);
}

ExprId Module::convert(ExprId value, TypeId type) {
  const Expr& expr = exprs[value];
  if (expr.type == type) return value;
  if (const auto* const given = expr.as<Literal>()) {
    const Checked converted =
        checked_convert(types[expr.type].number, types[type].number, given->value);
    if (converted.panic == Panic::none) return literal(type, converted.value, expr.span);
  }
  return add(Primitive{Op::convert}, {value}, type, expr.span);
}

ExprId Module::let(const std::vector<Bind>& bindings, ExprId body) {
  for (std::size_t i = bindings.size(); i-- > 0;) {
    body = add(Let{bindings[i].local}, {bindings[i].value, body}, type_of(body), exprs[body].span);
  }
  return body;
}

Bind Module::bind(std::string name, ExprId value) {
  return {.local = locals.add({.name = std::move(name), .type = type_of(value)}), .value = value};
}

}  // namespace cambrian::ir
