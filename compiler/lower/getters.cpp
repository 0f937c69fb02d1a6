#include "lower/getters.h"

#include "check/public_names.h"
#include "ir/world.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;

ir::RouteId add_route(ir::Module& ir, ir::EntityId entity, ir::Route route) {
  route.owner = entity;
  route.role = ir::Route::Role::getter;
  const ir::RouteId id = ir.routes.add(std::move(route));
  ir.entities[entity].getters.push_back(id);
  return id;
}

ir::Route returning(const ir::Module& ir, const ir::Declaration& named, ExprId value) {
  ir::Route route{named};
  route.result = ir.type_of(value);
  route.mutability = ir::Mutability::view;
  route.body = {{.node = ir::Return{value}, .span = named.span}};
  return route;
}

void add_member_getter(ir::Module& ir, ir::EntityId entity, ir::MemberId id) {
  ExprId value = ir.add(ir::MemberRef{id}, {}, ir[id].type, ir[id].span);
  std::vector<ir::LocalId> parameters;
  const auto descend = [&](ir::Selector::Kind kind, ir::Local parameter) {
    parameters.push_back(ir.locals.add(std::move(parameter)));
    value = ir.select(value, {.kind = kind, .operand = ir.read(parameters.back())});
  };
  while (ir.is_map(ir.type_of(value))) {
    descend(ir::Selector::Kind::key, {.name = "key", .type = ir[ir.type_of(value)].key});
  }
  if (!parameters.empty() && ir[ir.type_of(value)].kind == ir::TypeKind::vector) {
    descend(ir::Selector::Kind::index, {.name = "index", .type = ir::kU256});
  }
  ir::Route route = returning(ir, ir[id], value);
  route.parameters = std::move(parameters);
  ir.members[id].getter = add_route(ir, entity, std::move(route));
}

void add_initialize(ir::Module& ir, ir::EntityId entity) {
  const std::optional<ir::RouteId> init = ir[entity].init;
  if (!init || ir[*init].parameters.empty()) return;
  ir::Route route{{.name = "initialize"}};
  route.parameters =
      map_each(ir[*init].parameters, [&](ir::LocalId id) { return ir.locals.add(ir[id]); });
  route.mutability = ir[*init].mutability;
  route.body = {{.node = ir::Fail{{.kind = ir::Failure::Kind::not_factory}}}};
  add_route(ir, entity, std::move(route));
}

}  // namespace

void add_getters(ir::Module& ir) {
  for (const ir::EntityId entity : ir.own_entities()) {
    for (const ir::ConstantId id : ir[entity].constants) {
      const ir::Type& type = ir[ir[id].type];
      if (type.holds_map || type.holds_box) continue;
      add_route(ir, entity,
                returning(ir, ir[id], ir.add(ir::ConstantRef{id}, {}, ir[id].type, ir[id].span)));
    }
    for (const ir::MemberId id : ir[entity].members) {
      if (check::has_getter(ir, ir[id].type)) add_member_getter(ir, entity, id);
    }
    add_route(ir, entity,
              returning(ir, {.name = "_factory"}, ir.literal(ir::kAddress, ir::kFactory)));
    add_initialize(ir, entity);
  }
}

}  // namespace cambrian::lower
