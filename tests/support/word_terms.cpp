#include "support/text.h"
#include "testing/terms.h"

// Conditions, addresses, fixed bytes and texts.
namespace cambrian::testing::generator {

Text Terms::boolean() const {
  const auto has = [&](Kind kind) {
    return contains(map_each(types().chosen(), [](TypeRef type) { return type->kind; }), kind);
  };
  const auto of_kind = [&](Kind kind) {
    return anything([&](const Type& type) { return type.kind == kind; });
  };
  const bool sees_keys = has(Kind::map) && dice().has(Feature::map_order);
  return dice().choose({
      {20, [&] { return comparison(); }},
      {7, [&] { return fill("($ $ $)", {condition(), dice().one_of({"&&", "||"}), condition()}); }},
      {2, [&] { return fill("(!$)", {condition()}); }},
      {1, [&] { return fill("($ as bool)", {anything(&Type::is_integer).text}); }},
      {when(sees_keys, 8),
       [&] {
         const Typed map = of_kind(Kind::map);
         return fill("$.$($)",
                     {map.text, dice().one_of({"exists", "contains"}), key(map.type->parts[0])});
       }},
      {when(sees_keys, 1), [&] { return of_kind(Kind::map).text + ".is_empty()"; }},
      {when(has(Kind::vector), 2), [&] { return of_kind(Kind::vector).text + ".is_empty()"; }},
      {when(has(Kind::option), 4),
       [&] {
         return fill("$.$()", {of_kind(Kind::option).text, dice().one_of({"is_some", "is_none"})});
       }},
      {dice().with(Feature::chains, 4),
       [&] {
         const Typed items = source();
         return fill("$.$($)", {items.text, dice().one_of({"all", "any"}),
                                closure(items.type, &Terms::condition)});
       }},
      {when(sight_.entity && dice().has(Feature::context), 1),
       [&] { return dice().one_of({"msg::int", "msg::ext"}); }},
  });
}

Text Terms::comparison() const {
  const Typed left = anything(&Type::is_comparable);
  const Type& type = *left.type;
  const Text op = type.is_ordered() ? dice().one_of({"==", "!=", "<", "<=", ">", ">="})
                                    : dice().one_of({"==", "!="});
  const TypeRef other = types().any(&Type::is_integer);
  const bool widens = type.is_integer() && other->number.is_signed == type.number.is_signed;
  const Text right = dice().choose({
      {4, [&] { return typed(left.type); }},
      {when(type.is_word(), 4), [&] { return draft_->literal(left.type, sight_); }},
      {when(widens, 2), [&] { return typed(other); }},
      {when(type.kind == Kind::instance, 2), [&] { return account(); }},
  });
  // A value says little when it is compared with itself.
  const bool is_same = right == left.text && dice().chance(90);
  return fill("($ $ $)",
              {left.text, op, is_same ? draft_->typed_literal(left.type, sight_) : right});
}

Text Terms::address() const {
  return dice().choose({
      {3, [&] { return converted(anything(&Type::is_integer), types().basic(Kind::address)); }},
      {1, [&] { return fill("address($)", {typed(types().u8())}); }},
      {dice().with(Feature::hashes, 2), [&] { return signer(); }},
  });
}

/// About half of all numbers are the `r` of a signature by someone.
Text Terms::signer() const {
  const auto word = [&] { return slot(types().fixed_bytes(32)); };
  const Text v = dice().chance(60) ? dice().one_of({"27", "28"}) : "27 + " + small(types().u8(), 3);
  return fill("evm::ecrecover($, $, $, $)", {word(), v, word(), word()});
}

Text Terms::account() const {
  const auto any_instance = [&] {
    return typed(types().instance(dice().pick(draft_->entities).name));
  };
  return dice().choose({
      {3, [&] { return leaf(types().basic(Kind::account)); }},
      {when(sight_.sender, 4), [] { return Text{"msg::sender"}; }},
      {when(sight_.entity.has_value(), 1),
       [&] { return dice().one_of({"sys::origin", "sys::coinbase"}); }},
      {when(sight_.world, 2),
       [&] {
         return fill(dice().one_of({"($ as address)", "$.address()", "address($)"}),
                     {any_instance()});
       }},
  });
}

Text Terms::instance(TypeRef type) const {
  const Entity& entity = *draft_->entity_of(type);
  const bool is_own = sight_.entity && &draft_->entities[*sight_.entity] == &entity;
  const bool has_choice = sight_.world && entity.identity.size() == 1;
  return dice().choose({
      {1, [&] { return draft_->pinned(type, account()); }},
      {when(is_own, 8), [] { return Text{"sys::address"}; }},
      {when(sight_.world, 8), [&] { return entity.address(); }},
      {when(sight_.entity.has_value(), 1),
       [&] { return fill("addressOf($.state($))", {entity.name, join(entity.identities[0])}); }},
      {when(has_choice, 3),
       [&] {
         return fill("$.address(if $ { $ } else { $ })",
                     {entity.name, condition(), entity.identities[0][0], entity.identities[1][0]});
       }},
  });
}

Text Terms::fixed_bytes(TypeRef type) const {
  if (dice().chance(50)) return converted(anything(&Type::is_integer), type);
  return fill("($ $ $)", {typed(type), dice().one_of({"&", "|", "^"}), typed(type)});
}

Text Terms::string() const {
  Text format;
  Text arguments;
  for (std::size_t left = dice().between(1, 3); left > 0; --left) {
    const bool is_number = dice().chance(60);
    format += dice().one_of({"", "", "", ",", "{{", "}}", "0x"});
    format += dice().one_of({"{}", "{}", "{:3}", is_number ? "{:04}" : "{:1}"});
    arguments += ", ";
    arguments += is_number ? anything(&Type::is_integer).text : typed(types().basic(Kind::string));
  }
  return fill("std::str::format(\"$\"$)", {format, arguments});
}

Text Terms::bytes() const {
  const TypeRef bytes = types().basic(Kind::bytes);
  const TypeRef string = types().basic(Kind::string);
  return dice().choose({
      {3, [&] { return fill("($ as bytes)", {typed(string)}); }},
      {2, [&] { return fill("($ as bytes)", {typed(types().vector(types().u8()))}); }},
      {dice().with(Feature::hashes, 2),
       [&] { return fill("std::crypto::sha256($)", {typed(dice().chance(50) ? bytes : string)}); }},
  });
}

}  // namespace cambrian::testing::generator
