#include "search/shape.h"

#include "ir/world.h"

namespace cambrian::search {
namespace {

constexpr Word kFirstSurrogate = 0xd800;
constexpr Word kPastSurrogates = 0xe000;

constexpr Domain kCharacters{.kind = Domain::Kind::character, .number = {32}, .high = 0x10ffff};
constexpr Domain kBytes{.kind = Domain::Kind::byte, .number = {8}, .high = 0xff};

}  // namespace

Word Domain::nearest(const Word& value) const {
  if (number.less(value, low)) return low;
  if (number.less(high, value)) return high;
  if (kind == Kind::character && value >= kFirstSurrogate) return std::max(value, kPastSurrogates);
  Word found = value;
  while (kind == Kind::account && !ir::is_plain_account(found)) found = found + 1;
  return found;
}

Shapes::Shapes(const ir::Module& ir, const ir::Case& test) : ir_(ir) {
  const auto fields = [&](const std::vector<ir::Input>& inputs, bool in_action) {
    return map_each(inputs, [&](const ir::Input& input) {
      return of(ir[input.local].type, in_action && input.role == ir::Input::Role::parameter);
    });
  };
  Shape::Fields inputs = fields(test.inputs, false);
  if (test.is_invariant()) {
    move_ = add({.kind = Shape::Kind::structure,
                 .variants = map_each(test.actions, [&](const ir::Action& action) {
                   return fields(action.inputs, true);
                 })});
    inputs.push_back(add({.kind = Shape::Kind::trace, .element = move_}));
  }
  root_ = add({.kind = Shape::Kind::structure, .variants = {inputs}});
}

const Shape* Shapes::word(ir::TypeId id, Domain::Kind if_address, bool takes_instances) {
  const ir::Type& type = ir_[id];
  const bool is_address = type.kind == ir::TypeKind::address;
  return add({.type = id,
              .domain = {.kind = is_address ? if_address : Domain::Kind::number,
                         .number = type.number,
                         .takes_instances = is_address && takes_instances,
                         .is_whole = !type.number.is_signed && ir_.max_of(id) == type.number.max(),
                         .entity = type.entity,
                         .low = type.number.min(),
                         .high = ir_.max_of(id)}});
}

const Shape* Shapes::of(ir::TypeId id, bool takes_instances) {
  id = ir_.unboxed(id);
  const Shape*& known = known_[{id, takes_instances}];
  if (known != nullptr) return known;
  const ir::Type& type = ir_[id];
  if (type.is_word()) return known = word(id, Domain::Kind::account, takes_instances);
  // It is known before its parts are, since it may be among them.
  Shape& shape = shapes_.emplace_back(Shape{.type = id, .is_recursive = type.holds_box});
  known = &shape;
  if (type.is_text()) {
    shape.kind = Shape::Kind::text;
    shape.element = add({.domain = type.kind == ir::TypeKind::string ? kCharacters : kBytes});
  } else if (type.kind == ir::TypeKind::vector) {
    shape.kind = Shape::Kind::vector;
    shape.element = of(type.value, takes_instances);
  } else if (type.kind == ir::TypeKind::map) {
    // A key may be any address, because an input with a range may.
    const Shape* const key = ir_[type.key].is_word()
                                 ? word(type.key, Domain::Kind::address, takes_instances)
                                 : of(type.key, takes_instances);
    shape.kind = Shape::Kind::map;
    shape.element =
        add({.kind = Shape::Kind::structure, .variants = {{key, of(type.value, takes_instances)}}});
  } else {
    shape.kind = Shape::Kind::structure;
    for (std::size_t variant = 0; variant < std::max<std::size_t>(type.variants.size(), 1);
         ++variant) {
      shape.variants.push_back(map_each(type.payload(variant), [&](const ir::Field& field) {
        return of(field.type, takes_instances);
      }));
    }
  }
  return &shape;
}

}  // namespace cambrian::search
