#include "ir/module.h"

#include <algorithm>

namespace cambrian::ir {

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

bool always_exits(const Stmt& stmt) {
  if (const auto* const choice = stmt.as<If>()) {
    return always_exits(choice->then) && always_exits(choice->otherwise);
  }
  return stmt.as<Return>() != nullptr || stmt.as<Fail>() != nullptr;
}

bool always_exits(const Block& block) {
  return std::ranges::any_of(block, [](const Stmt& stmt) { return always_exits(stmt); });
}

std::vector<TypeId> Module::types_of(const Exprs& ids) const {
  return map_each(ids, [&](ExprId id) { return exprs[id].type; });
}

std::vector<TypeId> Module::types_of(const std::vector<LocalId>& ids) const {
  return map_each(ids, [&](LocalId id) { return locals[id].type; });
}

Word Module::max_of(TypeId id) const {
  const Type& type = types[id];
  return type.variants.empty() ? type.number.max() : Word{type.variants.size() - 1};
}

TypeId Module::type_below(TypeId id, const Selector& selector) const {
  const Type& type = types[id];
  return selector.kind == Selector::Kind::field ? type.fields[selector.field].type : type.value;
}

TypeId Module::type_at(const Place& place) const {
  TypeId type = members[place.member].type;
  for (const Selector& selector : place.path) type = type_below(type, selector);
  return type;
}

std::vector<EntityId> Module::own_entities() const {
  std::vector<EntityId> own = entities.ids();
  std::erase_if(own, [&](EntityId id) { return entities[id].is_extern; });
  return own;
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
  const Expr& expr = exprs[id];
  if (!types[expr.type].is_word() && expr.type != kUntyped) return std::nullopt;
  if (const auto* const given = expr.as<Literal>()) return given->value;
  if (expr.is(Op::convert) && types[expr.type].kind == TypeKind::integer) {
    const Type& from = types[type_of(expr.operands[0])];
    const std::optional<Word> value = known_word(expr.operands[0]);
    if (!value || from.kind != TypeKind::integer) return std::nullopt;
    const Checked converted = checked_convert(from.number, types[expr.type].number, *value);
    return converted.panic == Panic::none ? std::optional{converted.value} : std::nullopt;
  }
  const auto* const named = expr.as<ConstantRef>();
  return named == nullptr ? std::nullopt : known_word(constants[named->constant].value);
}

bool Module::is_instance(ExprId id) const {
  const auto* const local = exprs[id].as<LocalRef>();
  return local != nullptr && locals[local->local].is_instance;
}

}  // namespace cambrian::ir
