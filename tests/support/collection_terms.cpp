#include "support/text.h"
#include "testing/terms.h"

// Vectors, options, iterator chains and chains of writes.
namespace cambrian::testing::generator {

Text Terms::vector(TypeRef type) const {
  const TypeRef element = type->parts[0];
  const TypeRef string = types().basic(Kind::string);
  const auto item = [&](const Terms& in) { return in.typed(element); };
  return dice().choose({
      {3,
       [&] { return fill("array($)", {join(dice().several(1, 3, [&] { return item(*this); }))}); }},
      {4, [&] { return written({typed(type), type}); }},
      {dice().with(Feature::chains, 5), [&] { return mapped(element) + ".collect()"; }},
      {dice().with(Feature::chains, 2),
       [&] {
         const Typed items = source();
         Terms body = *this;
         return fill("(for $ in $ { $ })", {body.bind(items.type), items.text, item(body)});
       }},
      {when(element == string, 5),
       [&] {
         return fill("$.split($)", {typed(string), dice().chance(60) ? "\",\"" : typed(string)});
       }},
      {when(element == types().u8() && dice().has(Feature::texts), 3),
       [&] { return draft_->pinned(type, typed(types().basic(Kind::bytes))); }},
  });
}

Text Terms::option(TypeRef type) const {
  const TypeRef payload = type->parts[0];
  const TypeRefs holders = those(types().chosen(), [&](TypeRef other) {
    return other->is_collection() && other->parts.back() == payload;
  });
  return dice().choose({
      {3, [&] { return fill("some($)", {typed(payload)}); }},
      {2, [&] { return fill("(if $ { none } else { some($) })", {condition(), typed(payload)}); }},
      {when(!holders.empty(), 4),
       [&] {
         const TypeRef holder = dice().pick(holders);
         return fill("$.get($)", {typed(holder),
                                  holder->kind == Kind::map ? key(holder->parts[0]) : position()});
       }},
      {when(payload->is_integer() && dice().has(Feature::texts), 3),
       [&] { return parsed(payload); }},
  });
}

/// Keys are plain, so that they often meet.
Text Terms::key(TypeRef type) const {
  if (dice().chance(25)) return draft_->usual_key(type, dice().below(3), sight_);
  return at_depth(std::min(depth_, dice().chance(15) ? 1 : 0)).typed(type);
}

Text Terms::position() const {
  if (dice().chance(50)) return dice().one_of({"0", "0", "1", "2"});
  const TypeRef type = types().any(&Type::is_unsigned);
  return dice().dares() ? key(type) : at_depth(std::min(depth_, 0)).small(type, 3);
}

Typed Terms::start_of_chain() const {
  const auto is_iterable = [&](const Type& type) {
    return type.kind == Kind::vector || (type.kind == Kind::map && dice().has(Feature::map_order));
  };
  const Typed value = dice().chance(75) ? anything(is_iterable) : anything(&Type::is_integer);
  const Type& type = *value.type;
  if (type.kind == Kind::vector)
    return {value.text + dice().one_of({"", ".iter()"}), type.parts[0]};
  if (type.kind == Kind::map) {
    return dice().pick<Typed>({{value.text + ".keys()", type.parts[0]},
                               {value.text + ".values()", type.parts[1]},
                               {value.text + ".iter()", types().tuple(type.parts)},
                               {value.text, types().tuple(type.parts)}});
  }
  if (dice().has(Feature::texts) && dice().chance(25)) {
    const TypeRef string = types().basic(Kind::string);
    return {fill("$.split($)", {leaf(string), dice().one_of({"\",\"", "\"a\"", "\"\"", "\"aa\""})}),
            string};
  }
  const Text low = dice().chance(60) ? "0" : at_depth(0).small(value.type, 3);
  // A long range can fill a map past the size at which the built-in engine starts to hash it.
  const Text least = dice().chance(10) ? "18" : "1";
  return {fill("($..($ % 4 + $))", {low, value.text, least}), value.type};
}

Typed Terms::source() const {
  Typed items = deeper().start_of_chain();
  const Terms in = at_depth(std::min(depth_, 1));
  while (dice().has(Feature::chains) && dice().chance(40)) {
    items.text += dice().choose({
        {3, [&] { return fill(".filter($)", {in.closure(items.type, &Terms::condition)}); }},
        {2, [&] { return fill(".take($)", {in.position()}); }},
        {2,
         [&] {
           items.type = types().tuple({types().u256(), items.type});
           return Text{".enumerate()"};
         }},
        {2,
         [&] {
           const TypeRef from = std::exchange(items.type, types().any());
           return fill(
               ".map($)",
               {in.closure(from, [&](const Terms& body) { return body.typed(items.type); })});
         }},
    });
  }
  return items;
}

Text Terms::closure(TypeRef element, const Body& body) const {
  Terms inner = *this;
  return fill("|$| $", {inner.bind(element), body(inner)});
}

/// A chain with elements of this type.
Text Terms::mapped(TypeRef element) const {
  const Typed items = source();
  if (items.type == element && dice().chance(60)) return items.text;
  return fill(
      "$.map($)",
      {items.text, closure(items.type, [&](const Terms& body) { return body.typed(element); })});
}

Text Terms::fold(const Typed& initial, bool writes) const {
  const Typed items = source();
  const Typed accumulator{dice().fresh("v"), initial.type};
  Terms body = with({accumulator});
  return fill("$.fold($, |$, $| $)",
              {items.text, initial.text, accumulator.text, body.bind(items.type),
               writes || dice().chance(60) ? body.changed(accumulator) : body.slot(initial.type)});
}

Text Terms::named(const Typed& value,
                  const std::function<Text(const Terms&, const Typed&)>& body) const {
  if (is_name(value.text)) return "(" + body(*this, value) + ")";
  const Typed name{dice().fresh("v"), value.type};
  return fill("({ let $ = $; ($) })", {binder(name.text), value.text, body(with({name}), name)});
}

Text Terms::changed(const Typed& base) const {
  if (depth_ <= 0) return written(base);
  const Terms in = deeper();
  const auto once = [&] { return Typed{in.changed(base), base.type}; };
  const bool is_large = !base.type->is_key();
  return dice().choose({
      {12, [&] { return in.written(base); }},
      {when(base.type->is_collection(), 4), [&] { return in.written(once()); }},
      {3,
       [&] { return fill("(if $ { $ } else { $ })", {in.condition(), once().text, base.text}); }},
      {2, [&] { return in.control([&](const Terms& inner) { return inner.changed(base); }); }},
      {when(is_large, 3), [&] { return in.named(once(), &Terms::changed); }},
      {dice().with(Feature::chains, 3), [&] { return in.fold(base, true); }},
      {dice().with(Feature::named_code, 3),
       [&] {
         const Function function =
             in.define({base.type, types().any()}, base.type, [](const Terms& body) {
               return body.changed(body.variables_[body.variables_.size() - 2]);
             });
         return in.apply(function, {base.text});
       }},
  });
}

/// One write.
Text Terms::written(const Typed& base) const {
  switch (base.type->kind) {
    case Kind::integer:
      return fill("($ $ $)",
                  {base.text, dice().one_of({"+", "+", "+%", "-%", "^"}), typed(base.type)});
    case Kind::map: return written_map(base);
    case Kind::vector: return written_vector(base);
    case Kind::tuple:
    case Kind::record: return named(base, &Terms::written_structure);
    case Kind::option:
      if (depth_ < 0) return typed(base.type);
      return fill("some($)", {deeper().written(part(base, 0))});
    default: return typed(base.type);
  }
}

Text Terms::written_map(const Typed& map) const {
  const TypeRef value = map.type->parts[1];
  const Text at = key(map.type->parts[0]);
  const auto insert = [&](const Text& item) {
    return fill("$.$($, $)", {map.text, dice().one_of({"insert", "update", "set"}), at, item});
  };
  const bool is_short = map.text.size() < 60;
  const bool goes_inside = is_short && (depth_ >= 0 || !value->holds_cycle);
  return dice().choose({
      {3, [&] { return insert(slot(value)); }},
      {when(goes_inside, value->is_key() ? 4 : 9),
       [&] {
         const Terms in = value->holds_cycle ? deeper() : *this;
         return insert(in.changed({fill("$[$]", {map.text, at}), value}));
       }},
      {2, [&] { return fill("$.remove($)", {map.text, at}); }},
      // Most other removals find no key, or leave too few for their order to show.
      {dice().with(Feature::map_order, 6),
       [&] {
         const auto usual = [&] {
           return draft_->usual_key(map.type->parts[0], dice().below(3), sight_);
         };
         const auto item = [&] { return at_depth(-1).slot(value); };
         return fill("$.insert($, $).remove($)", {insert(item()), usual(), item(), usual()});
       }},
  });
}

Text Terms::written_vector(const Typed& vector) const {
  const TypeRef element = vector.type->parts[0];
  if (depth_ < 0 || dice().chance(55)) return fill("$.push($)", {vector.text, slot(element)});
  return named(vector, [&](const Terms& in, const Typed& name) {
    const Text at = dice().chance(50) ? fill("($.len() - 1)", {name.text}) : in.position();
    const Text item = dice().chance(60)
                          ? in.deeper().changed({fill("$[$]", {name.text, at}), element})
                          : in.slot(element);
    Text set = fill("$.set($, $)", {name.text, at, item});
    if (dice().dares()) return set;
    return fill("if $.len() > 0 && $ < $.len() { $ } else { $.push($) }",
                {name.text, at, name.text, set, name.text, in.at_depth(0).slot(element)});
  });
}

Text Terms::written_structure(const Typed& structure) const {
  const Type& type = *structure.type;
  const std::size_t sure = dice().below(type.parts.size());
  Texts fields;
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    const bool changes = i == sure || dice().below(type.parts.size() + 1) == 0;
    const Typed old = part(structure, i);
    if (type.kind == Kind::tuple) {
      fields.push_back(changes ? changed(old) : old.text);
    } else if (changes) {
      fields.push_back(type.labels[i] + ": " + changed(old));
    }
  }
  if (type.kind == Kind::tuple) return join(fields);
  dice().shuffle(fields);
  return fill("$ { $ }", {structure.text, join(fields)});
}

}  // namespace cambrian::testing::generator
