#include "testing/terms.h"

#include <cctype>

#include "support/text.h"

// The expressions that every type has.
namespace cambrian::testing::generator {

bool is_name(const Text& text) {
  return std::islower(text[0]) != 0 && std::ranges::all_of(text, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '_';
         });
}

Terms Terms::with(const Typeds& more) const {
  Terms wider = *this;
  append(wider.variables_, more);
  return wider;
}

Terms Terms::at_depth(int depth) const { return {*draft_, sight_, variables_, depth}; }

Text Terms::typed(TypeRef type) const {
  if (depth_ <= 0) return variable_or_literal(type);
  const Terms in = deeper();
  const Typeds names =
      those(variables_, [&](const Typed& v) { return v.type == type && is_name(v.text); });
  return dice().choose({
      {type->is_key() ? 12U : 24U, [&] { return in.variable_or_literal(type); }},
      {40, [&] { return in.particular(type); }},
      {9, [&] { return in.control([&](const Terms& inner) { return inner.typed(type); }); }},
      {when(!names.empty(), 1), [&] { return in.shadowed(dice().pick(names)); }},
      {dice().with(Feature::named_code, 7), [&] { return in.call(type); }},
      {dice().with(Feature::chains, 3), [&] { return in.fold({in.leaf(type), type}, false); }},
  });
}

Text Terms::slot(TypeRef type) const {
  const Terms in = deeper();
  const auto part = [&](TypeRef inner) { return in.slot(inner); };
  const bool nests = depth_ > 0;
  return dice().choose({
      {40, [&] { return typed(type); }},
      {4, [&] { return draft_->literal(type, sight_, 1); }},
      {when(nests, 3),
       [&] { return in.control([&](const Terms& inner) { return inner.slot(type); }); }},
      {when(type->is_integer(), 8),
       [&] {
         const TypeRef other = types().any(&Type::is_integer);
         if (type->number.covers(other->number)) return typed(other);
         return dice().dares() ? unforeseen({typed(other), other}) : typed(type);
       }},
      {when(type->is_integer(), 1),
       [&] {
         return fill("($ $ 3)", {std::to_string(dice().between(3, 15)),
                                 dice().one_of({"+", "*", "/", "-", "<<", "|", "-%"})});
       }},
      {when(type == types().u256() && dice().has(Feature::hashes), 2),
       [&] { return typed(types().fixed_bytes(32)); }},
      {when(type->kind == Kind::fixed_bytes && type->number.bits == Word::kBits, 8),
       [&] { return typed(types().u256()); }},
      {when(type->kind == Kind::instance, 3), [&] { return typed(types().basic(Kind::account)); }},
      {when(type->kind == Kind::bytes, 5), [&] { return typed(types().vector(types().u8())); }},
      {when(type->kind == Kind::tuple, 20), [&] { return draft_->structure(type, part); }},
      {when(nests && type->kind == Kind::option, 12),
       [&] { return fill("some($)", {part(type->parts[0])}); }},
      {when(nests && type->kind == Kind::vector, 8),
       [&] { return fill("array($, $)", {part(type->parts[0]), part(type->parts[0])}); }},
  });
}

Text Terms::slots(const TypeRefs& types) const {
  return join(map_each(types, [&](TypeRef type) { return slot(type); }));
}

Typed Terms::anything(const std::function<bool(const Type&)>& test) const {
  const Typeds fitting = those(variables_, [&](const Typed& v) { return !test || test(*v.type); });
  const bool is_at_hand = !fitting.empty() && dice().chance(75);
  const TypeRef type = is_at_hand ? dice().pick_recent(fitting).type : types().any(test);
  return {typed(type), type};
}

Text Terms::particular(TypeRef type) const {
  const auto part = [&](TypeRef inner) { return slot(inner); };
  switch (type->kind) {
    case Kind::boolean: return boolean();
    case Kind::integer: return integer(type);
    case Kind::address: return address();
    case Kind::account: return account();
    case Kind::instance: return instance(type);
    case Kind::fixed_bytes: return fixed_bytes(type);
    case Kind::string: return string();
    case Kind::bytes: return bytes();
    case Kind::vector: return vector(type);
    case Kind::option: return option(type);
    case Kind::map: return written({typed(type), type});
    case Kind::tuple:
      if (type->parts[0]->is_integer() && type->parts == TypeRefs(2, type->parts[0]))
        return fill("std::math::minmax($, $)", {typed(type->parts[0]), typed(type->parts[0])});
      return draft_->structure(type, [&](TypeRef inner) { return typed(inner); });
    case Kind::record:
      return dice().chance(50) ? draft_->structure(type, part) : written({typed(type), type});
    case Kind::enumeration:
    case Kind::sum: return draft_->variant(type, part);
  }
  return {};
}

Text Terms::variable_or_literal(TypeRef type) const {
  // Below the last level, keys and defaults are no more than a name.
  const int steps = depth_ < 0 ? 0 : 4;
  const Typeds holders =
      those(variables_, [&](const Typed& v) { return v.type->reaches(type, steps); });
  const bool converts = type->is_integer() && depth_ >= 0 && !variables_.empty();
  return dice().choose({
      {when(!holders.empty(), 30),
       [&] { return part_of(dice().pick_recent(holders), type, steps); }},
      {when(converts, 8),
       [&] { return converted(number_in(dice().pick_recent(variables_)), type); }},
      {when(type->kind == Kind::boolean && depth_ >= 0, 12), [&] { return deeper().comparison(); }},
      {when(type->kind == Kind::account && sight_.sender, 12), [] { return Text{"msg::sender"}; }},
      {3, [&] { return draft_->typed_literal(type, sight_); }},
  });
}

Text Terms::part_of(const Typed& whole, TypeRef wanted, int steps) const {
  std::vector<std::size_t> ways;
  for (std::size_t i = whole.type->kind == Kind::map ? 1 : 0; i < whole.type->parts.size(); ++i) {
    if (steps > 0 && whole.type->parts[i]->reaches(wanted, steps - 1)) ways.push_back(i);
  }
  if (whole.type == wanted && (ways.empty() || dice().chance(70))) return whole.text;
  return part_of(part(whole, dice().pick(ways)), wanted, steps - 1);
}

Typed Terms::part(const Typed& whole, std::size_t index) const {
  const Type& type = *whole.type;
  const TypeRef inner = type.parts[index];
  const Terms in = deeper();
  const auto fallback = [&] { return draft_->literal(inner, sight_, 0); };
  const auto as = [&](std::string_view pattern, Texts more) {
    more.insert(more.begin(), whole.text);
    return Typed{fill(pattern, more), inner};
  };
  if (type.kind == Kind::map) {
    if (dice().has(Feature::map_order) && dice().chance(20))
      return as("$.get($).unwrap_or($)", {in.key(type.parts[0]), fallback()});
    return as("$[$]", {in.key(type.parts[0])});
  }
  if (type.kind == Kind::vector) {
    if (dice().dares()) return as("$[$]", {in.position()});
    return as("$.get($).unwrap_or($)", {in.position(), fallback()});
  }
  if (type.kind == Kind::option)
    return dice().dares() ? as("$.unwrap()", {}) : as("$.unwrap_or($)", {fallback()});
  if (type.kind != Kind::sum) return as("$.$", {type.labels[index]});

  std::size_t variant = 0;
  while (index >= type.payloads[variant].size()) index -= type.payloads[variant++].size();
  Texts patterns(type.payloads[variant].size(), "_");
  patterns[index] = dice().fresh("v");
  return as("(match $ { $ => $, _ => $ })", {type.variant(variant, patterns), patterns[index],
                                             draft_->typed_literal(inner, sight_)});
}

Text Terms::bind(TypeRef type) {
  if (type->kind == Kind::tuple && dice().chance(70))
    return "(" + join(map_each(type->parts, [&](TypeRef inner) { return bind(inner); })) + ")";
  variables_.push_back({dice().fresh("v"), type});
  return binder(variables_.back().text);
}

Text Terms::let() {
  const Typed value = anything();
  if (value.type->kind != Kind::option || !dice().dares())
    return fill("let $ = $;", {bind(value.type), value.text});
  variables_.push_back({dice().fresh("v"), value.type->parts[0]});
  return fill("let some($) = $;", {binder(variables_.back().text), value.text});
}

Text Terms::control(const Body& result) const {
  return dice().choose({
      {8,
       [&] {
         return fill("(if $ { $ } else { $ })", {condition(), result(*this), result(*this)});
       }},
      {1,
       [&] {
         return fill("(if $ { $ } else if $ { $ } else { $ })",
                     {condition(), result(*this), condition(), result(*this), result(*this)});
       }},
      {5,
       [&] {
         Terms inner = *this;
         return fill("({ $ $ })", {inner.let(), result(inner)});
       }},
      {6,
       [&] {
         const auto has_arms = [](const Type& type) {
           return !type.payloads.empty() || type.kind == Kind::option || type.kind <= Kind::integer;
         };
         return match(anything(has_arms), result);
       }},
  });
}

Text Terms::match(const Typed& subject, const Body& result) const {
  const Type& type = *subject.type;
  std::vector<std::function<Text(Terms&)>> tests;
  const auto add = [&](const Text& test) { tests.emplace_back([=](Terms&) { return test; }); };
  for (std::size_t i = 0; i < type.payloads.size(); ++i) {
    tests.emplace_back([&, i](Terms& arm) {
      return type.variant(i, map_each(type.payloads[i], [&](TypeRef t) { return arm.bind(t); }));
    });
  }
  if (type.kind == Kind::option) {
    add("none");
    tests.emplace_back([&](Terms& arm) { return fill("some($)", {arm.bind(type.parts[0])}); });
  } else if (type.kind == Kind::boolean) {
    add("true");
    add("false");
  } else if (type.is_integer()) {
    for (const char* const number : {"0", "1", "3"}) add(number);
  }
  dice().shuffle(tests);
  if (type.is_integer() || dice().chance(30))
    tests.back() = [&](Terms& arm) { return arm.bind(subject.type); };
  const Texts arms = map_each(tests, [&](const auto& test) {
    Terms arm = *this;
    return fill("$ => $", {test(arm), result(arm)});
  });
  return fill("(match $ { $ })", {subject.text, join(arms)});
}

Text Terms::shadowed(const Typed& variable) const {
  // Both variables of the name are read, whatever else is.
  const auto reading = [&] {
    return fill("if $ { $ } else { $ }", {condition(), typed(variable.type), variable.text});
  };
  return fill("({ let $ = $; $ })", {variable.text, reading(), reading()});
}

Text Terms::call(TypeRef result) const {
  const std::vector<Function> known = those(draft_->functions, [&](const Function& function) {
    return function.result == result && sight_.covers(function.needs);
  });
  const Function function =
      !known.empty() && dice().chance(70)
          ? dice().pick(known)
          : define(dice().several(0, 2, [&] { return dice().chance(40) ? result : types().any(); }),
                   result, [&](const Terms& body) { return body.slot(result); });
  return apply(function, {});
}

/// The first arguments may be given.
Text Terms::apply(const Function& function, const Texts& arguments) const {
  const bool is_method = !function.method.empty() && dice().chance(80);
  Texts all = arguments;
  if (is_method && all.empty()) all.push_back(typed(function.parameters[0]));
  while (all.size() < function.parameters.size())
    all.push_back(slot(function.parameters[all.size()]));
  if (!is_method) return fill("$($)", {function.callee, join(all)});
  return fill("$.$($)", {all[0], function.method, join(std::span{all}.subspan(1))});
}

/// In `body`, the last variables are the parameters.
Function Terms::define(const TypeRefs& parameters, TypeRef result, const Body& body) const {
  const Text name = dice().global("f");
  const Texts labels = dice().labels(parameters.size());
  Typeds names;
  for (const TypeRef type : parameters) names.push_back({labels[names.size()], type});
  const Text signature = fill("$($) -> $", {name, formals(names), result->name});
  Function function{.callee = name, .parameters = parameters, .result = result};
  const int depth = std::max(depth_, 1);

  if (sight_.entity && dice().chance(40)) {
    Entity& entity = draft_->entities[*sight_.entity];
    function.callee = "@" + name;
    function.needs = sight_;
    const Text text = body(Terms{*draft_, sight_, entity.members, depth}.with(names));
    entity.declarations.push_back(fill("macro $ = { $ }", {signature, text}));
    return draft_->functions.emplace_back(function);
  }
  const bool is_in_library = dice().chance(35);
  const Typeds constants(is_in_library ? 1 : 0, {"K", types().any(&Type::is_portable)});
  Text text =
      fill("pure fn $ { $ }", {signature, body(Terms{*draft_, {}, constants, depth}.with(names))});
  Text used = "{ " + name + " }";
  if (is_in_library) {
    used = dice().global("Lib");
    function.callee = used + dice().one_of({".", "::"}) + name;
    text = fill("library $ { const $ = $ $ }",
                {used, formals(constants), draft_->literal(constants[0].type), text});
  }
  draft_->declarations.push_back(text);
  if (!parameters.empty() && dice().chance(35)) {
    function.method = name;
    draft_->declarations.push_back(fill("using $ for $;", {used, parameters[0]->name}));
  }
  return draft_->functions.emplace_back(function);
}

}  // namespace cambrian::testing::generator
