#include "support/text.h"
#include "testing/terms.h"

namespace cambrian::testing::generator {

Text Terms::integer(TypeRef type) const {
  const auto from_word = [&](const Text& word) { return converted({word, types().u256()}, type); };
  const auto count = [&] {
    return dice().chance(60) ? dice().one_of({"1", "3", "7", "8", "64", "127", "255", "256"})
                             : anything(&Type::is_unsigned).text;
  };
  return dice().choose({
      {10, [&] { return binary(type, dice().one_of({"+%", "-%", "*%"})); }},
      {10, [&] { return binary(type, dice().one_of({"+", "+", "*"})); }},
      {when(type->number.is_signed || dice().dares(), 5), [&] { return binary(type, "-"); }},
      {6, [&] { return binary(type, dice().one_of({"&", "|", "^"})); }},
      {6, [&] { return fill("($ $ $)", {typed(type), dice().one_of({"/", "%"}), divisor(type)}); }},
      {4, [&] { return fill("($ $ $)", {typed(type), dice().one_of({"<<", ">>"}), count()}); }},
      {when(type->number.is_signed || dice().dares(), 2),
       [&] { return fill("(-$)", {typed(type)}); }},
      {1, [&] { return fill("(*$)", {typed(type)}); }},
      {8, [&] { return converted(number_in(anything()), type); }},
      {2,
       [&] {
         const TypeRef other = types().any_width();
         return converted({typed(other), other}, type);
       }},
      {dice().with(Feature::math, 22), [&] { return math(type); }},
      {dice().with(Feature::hashes, 12), [&] { return from_word(hash()); }},
      {when(sight_.world && dice().has(Feature::context), 14),
       [&] { return from_word(context_number()); }},
      {when(sight_.value, 5), [&] { return from_word("msg::value"); }},
      {dice().with(Feature::texts, 3), [&] { return parsed(type) + ".unwrap_or(5)"; }},
      {dice().with(Feature::chains, 3), [&] { return mapped(type) + ".sum()"; }},
  });
}

Text Terms::binary(TypeRef type, const Text& op) const {
  const TypeRef other = types().any(&Type::is_integer);
  const bool widens =
      other->number.is_signed == type->number.is_signed && type->number.covers(other->number);
  Texts operands{typed(type), dice().chance(25) ? std::to_string(dice().below(9))
                                                : typed(widens ? other : type)};
  dice().shuffle(operands);
  return fill("($ $ $)", {operands[0], op, operands[1]});
}

Text Terms::divisor(TypeRef type) const {
  if (dice().dares()) return typed(type);
  if (dice().chance(60)) return fill("($ | 1)", {typed(type)});
  return dice().one_of({"2", "3", "10", type->number.is_signed ? "-1" : "1"});
}

Text Terms::math(TypeRef type) const {
  const auto operand = [&] { return typed(type); };
  const auto half = [&] { return dice().one_of({"0", "1"}); };
  const auto count = [&] {
    return dice().dares() ? anything(&Type::is_unsigned).text : small(types().u8(), 4);
  };
  return "std::math::" +
         dice().choose({
             {3,
              [&] {
                return fill("$($, $)", {dice().one_of({"min", "max"}), operand(), operand()});
              }},
             {1, [&] { return fill("minmax($, $).$", {operand(), operand(), half()}); }},
             {1, [&] { return fill("clamp($, $, $)", {operand(), operand(), operand()}); }},
             {2, [&] { return fill("$($)", {dice().one_of({"abs", "sign"}), operand()}); }},
             {1, [&] { return fill("divmod($, $).$", {operand(), divisor(type), half()}); }},
             {3,
              [&] {
                return fill("$($, $)", {dice().one_of({"divc", "divr"}), operand(), divisor(type)});
              }},
             {2, [&] { return fill("muldiv($, $, $)", {operand(), operand(), divisor(type)}); }},
             {2,
              [&] {
                return fill("muldivmod($, $, $).$", {operand(), operand(), divisor(type), half()});
              }},
             {2, [&] { return fill("pow($, $)", {operand(), count()}); }},
             {2, [&] { return fill("modpow2($, $)", {operand(), count()}); }},
         });
}

Text Terms::small(TypeRef type, unsigned limit) const {
  return fill("($ % $)", {typed(type), std::to_string(limit)});
}

Text Terms::converted(const Typed& number, TypeRef type) const {
  if (number.type == type) return number.text;
  if (type->number.covers(number.type->number)) return fill("($ as $)", {number.text, type->name});
  if (dice().dares()) return fill("($ as $)", {unforeseen(number), type->name});
  return fill("(($ & 127) as $)", {number.text, type->name});
}

/// The number, but never as a constant, which would be an error where it does not fit.
Text Terms::unforeseen(const Typed& number) const {
  return is_name(number.text) ? number.text : draft_->pinned(number.type, number.text);
}

/// An integer that depends on the value.
Typed Terms::number_in(const Typed& value) const {
  const Type& type = *value.type;
  const auto cast = [&](const Text& text, TypeRef to) {
    return Typed{fill("($ as $)", {text, to->name}), to};
  };
  const auto length = [&] {
    return Typed{value.text + dice().one_of({".len()", ".len()", ".length()"}), types().u256()};
  };
  switch (type.kind) {
    case Kind::integer: return value;
    case Kind::boolean:
    case Kind::enumeration: return cast(value.text, types().any(&Type::is_integer));
    case Kind::address:
    case Kind::fixed_bytes:
      return cast(value.text, dice().dares() ? types().any_width() : types().u256());
    case Kind::account:
    case Kind::instance: return cast(fill("($ == 0xa1)", {value.text}), types().u8());
    case Kind::string: return length();
    case Kind::bytes:
      if (dice().chance(50)) return length();
      if (dice().dares()) return {fill("$[$]", {value.text, deeper().position()}), types().u8()};
      return {named(value,
                    [](const Terms&, const Typed& b) {
                      return fill("if $.is_empty() { 0 } else { $[$.len() / 2] }",
                                  Texts(3, b.text));
                    }),
              types().u8()};
    case Kind::vector:
    case Kind::map: {
      const bool has_length = type.kind == Kind::vector || dice().has(Feature::map_order);
      if (type.parts.back()->holds_cycle || (has_length && dice().chance(35))) return length();
      return number_in(part(value, type.parts.size() - 1));
    }
    case Kind::option:
      if (type.holds_cycle) return cast(value.text + ".is_some()", types().u8());
      [[fallthrough]];
    case Kind::tuple:
    case Kind::record:
    case Kind::sum: return number_in(part(value, dice().below(type.parts.size())));
  }
  return {};
}

Text Terms::hash() const {
  const auto arguments = [&](std::size_t most, bool (Type::*test)() const) {
    return join(dice().several(1, most, [&] { return anything(test).text; }));
  };
  const auto packed = [&](const char* function) {
    return fill("evm::$($)", {function, arguments(3, &Type::is_packable)});
  };
  return dice().choose({
      {5, [&] { return fill("hashOf($)", {arguments(3, &Type::is_portable)}); }},
      {1, [&] { return fill("evm::keccak256($)", {arguments(1, &Type::is_portable)}); }},
      {3, [&] { return packed("keccak256Packed"); }},
      {2, [&] { return packed("sha256"); }},
      {2, [&] { return packed("ripemd160"); }},
      {2, [&] { return fill("($ as U256)", {signer()}); }},
  });
}

Text Terms::context_number() const {
  const bool is_in_route = sight_.entity.has_value();
  return dice().choose({
      {4, [&] { return "sys::" + dice().one_of({"now", "timestamp", "block_number", "chainid"}); }},
      {when(is_in_route, 2), [] { return Text{"sys::balance"}; }},
      {when(is_in_route, 5),
       [&] {
         return dice().one_of({"sys::basefee", "sys::gasprice", "sys::prevrandao",
                               "sys::logicaltime", "msg::timestamp"});
       }},
      {2, [&] { return fill("evm::balance($)", {typed(types().basic(Kind::account))}); }},
      // Only blocks that have no hash yet are portable.
      {2, [&] { return fill("evm::blockhash(sys::block_number + $)", {small(types().u8(), 2)}); }},
  });
}

Text Terms::parsed(TypeRef type) const {
  const Text radix = dice().choose({
      {5, [] { return Text{}; }},
      {4, [&] { return ", " + dice().one_of({"0", "1", "2", "16", "36", "37"}); }},
      {1, [&] { return ", " + anything(&Type::is_unsigned).text; }},
  });
  return fill("std::str::parse_$($$)", {type->name, typed(types().basic(Kind::string)), radix});
}

}  // namespace cambrian::testing::generator
