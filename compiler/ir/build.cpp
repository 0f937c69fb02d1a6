#include <algorithm>

#include "ir/module.h"

// Building expressions, and deriving their facts.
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
  if (expr.is(Op::balance)) return Facts::reads_context | Facts::reads_balance;
  if (expr.is(Op::block_hash)) return Facts::reads_context;
  const auto* const context = expr.as<ContextRef>();
  if (context == nullptr) return 0;
  if (context->field == ContextField::sender) return Facts::reads_context | Facts::reads_sender;
  if (context->field == ContextField::value) return Facts::reads_context | Facts::reads_value;
  return Facts::reads_context;
}

unsigned division_failures(const Module& ir, const Expr& expr) {
  const std::optional<Word> divisor = ir.known_word(expr.operands[1]);
  unsigned flags = !divisor || divisor->is_zero() ? unsigned{Facts::divides_by_zero} : 0;
  if (expr.is(Op::divide) && ir[expr.type].number.is_signed && (!divisor || *divisor == -Word{1})) {
    flags |= Facts::overflows;
  }
  return flags;
}

template <class FactsOf>
Facts derived(const Module& ir, const Expr& expr, const FactsOf& facts_of) {
  Facts facts{.flags = ir.own_failures(expr) | own_reads(expr)};
  for (const ExprId operand : expr.operands) include(facts, facts_of(operand));
  if (const auto* const apply = expr.as<Apply>()) {
    include(facts, facts_of(ir[apply->function].body));
    if (ir[apply->function].is_probe) facts.flags |= Facts::exhausts;
  }
  return facts;
}

TypeId result_type(Module& ir, Op op, TypeId first) {
  if (is_comparison(op)) return kBool;
  switch (op) {
    case Op::map_has:
    case Op::map_only: return kBool;
    case Op::balance:
    case Op::size:
    case Op::keccak:
    case Op::sha256:
    case Op::ripemd160: return kU256;
    case Op::index: return first == kBytes ? kU8 : ir[first].value;
    case Op::map_get:
    case Op::unwrap: return ir[first].value;
    case Op::vector:
    case Op::range:
    case Op::split: return ir.types.vector(first);
    case Op::decimal: return kString;
    case Op::encode:
    case Op::pack: return kBytes;
    case Op::ecrecover: return kAddress;
    default: return first;
  }
}

}  // namespace

bool Module::may_exhaust(ExprId source) const {
  const Expr& range = exprs[source];
  if (!range.is(Op::range)) return false;
  const IntType number = types[types[range.type].value].number;
  const Word low = known_word(range.operands[0]).value_or(number.min());
  const Word high = known_word(range.operands[1]).value_or(number.max());
  return number.less(low, high) && high - low > kMostRounds;
}

unsigned Module::own_failures(const Expr& expr) const {
  if (expr.as<Query>() != nullptr) return Facts::kFails;
  if (expr.as<Fold>() != nullptr) return may_exhaust(expr.operands[0]) ? Facts::exhausts : 0;
  if (expr.as<Primitive>() == nullptr) return 0;
  switch (expr.as<Primitive>()->op) {
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::power: return Facts::overflows;
    case Op::divide:
    case Op::remainder: return division_failures(*this, expr);
    case Op::multiply_divide: return Facts::overflows | Facts::divides_by_zero;
    case Op::multiply_remainder: return Facts::divides_by_zero;
    case Op::index:
    case Op::check_index:
    case Op::replace: return Facts::leaves_bounds;
    case Op::unwrap: return Facts::unwraps_none;
    case Op::convert: {
      const Type& to = types[expr.type];
      const bool fits = !to.is_word() || to.number.covers(types[type_of(expr.operands[0])].number);
      return fits ? 0 : Facts::overflows;
    }
    default: return 0;
  }
}

ExprId Module::add(ExprNode node, Exprs operands, TypeId type, Span span) {
  Expr expr{.node = std::move(node), .operands = std::move(operands), .type = type, .span = span};
  expr.facts = derived(*this, expr, [&](ExprId part) { return exprs[part].facts; });
  return exprs.add(std::move(expr));
}

void Module::derive_facts_again() {
  std::vector<bool> is_done(exprs.size());
  const std::function<Facts(ExprId)> facts_of = [&](ExprId id) {
    if (!is_done[index_of(id)]) exprs[id].facts = derived(*this, exprs[id], facts_of);
    is_done[index_of(id)] = true;
    return exprs[id].facts;
  };
  for (const ExprId id : exprs.ids()) facts_of(id);
}

ExprId Module::literal(TypeId type, const Word& value, Span span) {
  return add(Literal{value}, {}, type, span);
}

ExprId Module::text(TypeId type, std::string bytes, Span span) {
  return bytes.empty() ? literal(type, 0, span) : add(Text{std::move(bytes)}, {}, type, span);
}

ExprId Module::read(LocalId local, Span span) {
  return add(LocalRef{local}, {}, locals[local].type, span);
}

ExprId Module::context(ContextField field, TypeId type, Span span) {
  return add(ContextRef{field}, {}, type, span);
}

ExprId Module::primitive(Op op, Exprs operands, Span span) {
  const TypeId type = result_type(*this, op, type_of(operands[0]));
  return add(Primitive{op}, std::move(operands), type, span);
}

ExprId Module::branch(ExprId condition, ExprId then, ExprId otherwise, Span span) {
  return add(Branch{}, {condition, then, otherwise}, type_of(then), span);
}

ExprId Module::convert(ExprId value, TypeId type) {
  const Expr& expr = exprs[value];
  if (expr.type == type) return value;
  if (expr.is_zero()) return literal(type, 0, expr.span);
  if (const auto* const given = expr.as<Literal>()) {
    const Checked converted =
        checked_convert(types[expr.type].number, types[type].number, given->value);
    if (converted.panic == Panic::none) return literal(type, converted.value, expr.span);
  }
  if (expr.as<Text>() != nullptr && types[type].is_text()) {
    return add(expr.node, {}, type, expr.span);
  }
  return add(Primitive{Op::convert}, {value}, type, expr.span);
}

ExprId Module::tuple(Exprs components, Span span) {
  const TypeId type = types.tuple(types_of(components));
  return add(Construct{}, std::move(components), type, span);
}

ExprId Module::some(ExprId payload, Span span) {
  return add(Construct{kSome}, {payload}, types.option(type_of(payload)), span);
}

ExprId Module::project(ExprId structure, std::size_t field, Span span) {
  return add(Project{field}, {structure}, types[type_of(structure)].fields[field].type, span);
}

ExprId Module::select(ExprId whole, const Selector& selector, Span span) {
  if (selector.kind == Selector::Kind::field) return project(whole, selector.field, span);
  return primitive(selector.kind == Selector::Kind::key ? Op::map_get : Op::index,
                   {whole, selector.operand}, span);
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
