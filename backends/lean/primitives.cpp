#include "lean/codecs.h"
#include "lean/data.h"
#include "lean/terms.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

using ir::Op;
using ir::TypeKind;
using Shape = Term::Shape;

char family(const ir::Type& type) { return type.number.is_signed ? 'I' : 'U'; }

Term between(const Term& left, std::string_view symbol, const Term& right) {
  return compound(fmt::format("{} {} {}", left.within(Shape::application), symbol,
                              right.within(Shape::application)));
}

Term as_prop(Term term, Shape shape) {
  term.shape = shape;
  term.is_prop = true;
  return term;
}

}  // namespace

Term Terms::on(const ir::Primitive& n, const ir::Expr& e) {
  const ir::TypeId first = ir_.type_of(e.operands[0]);
  const bool is_checked = ir_.own_failures(e) != 0;
  const auto count = [&](std::size_t position) {
    return atom(ir_.known_word(e.operands[position]).value().decimal());
  };
  switch (n.op) {
    case Op::add: return on_number("add", e);
    case Op::subtract: return on_number("sub", e);
    case Op::multiply: return on_number("mul", e);
    case Op::divide: return is_checked ? on_number("div", e) : infix("/", e);
    case Op::remainder: return is_checked ? on_number("mod", e) : infix("%", e);
    case Op::wrapping_add:
    case Op::wrapping_subtract:
    case Op::wrapping_multiply: return infix(ir::spelling(n.op), e);
    case Op::bit_and: return infix("&&&", e);
    case Op::bit_or: return infix("|||", e);
    case Op::bit_xor: return infix("^^^", e);
    case Op::shift_left: return shift("<<<", e);
    case Op::shift_right: return shift(">>>", e);
    case Op::equal: return comparison("=", e);
    case Op::unequal: return comparison("≠", e);
    case Op::less: return comparison("<", e);
    case Op::less_equal: return comparison("≤", e);
    case Op::greater: return comparison(">", e);
    case Op::greater_equal: return comparison("≥", e);
    case Op::logical_and:
    case Op::logical_or: return logical(e);
    case Op::logical_not:
      return as_prop(atom("¬" + prop(e.operands[0]).argument()), Shape::relation);
    case Op::convert: return conversion(e);
    case Op::multiply_divide: return on_number("mulDiv", e);
    case Op::multiply_remainder: return on_number("mulMod", e);
    case Op::power: return on_number("pow", e);
    case Op::balance: return applied(in_.context + ".chain.balance", values(e.operands));
    case Op::block_hash:
      return applied("blockHash", {value(e.operands[0]), atom(in_.context + ".chain.blockNumber")});

    case Op::size:
      return ir_.is_map(first) ? applied("U.ofNat 256", {typed(e.operands[0]).dot("size")})
                               : call("Vec.size", e);
    case Op::map_get: return on_map("get", e);
    case Op::map_has: return on_map("has", e);
    case Op::map_insert: return on_map("insert", e);
    case Op::map_remove: return on_map("remove", e);
    case Op::map_only: return map_only(e);
    case Op::vector: return list_of(operands(e));
    case Op::index: return call("Vec.get", e);
    case Op::check_index: return call("Vec.checkIndex", e);
    case Op::push:
    case Op::append: return call("Vec.push", e);
    case Op::replace: return call("Vec.replace", e);
    case Op::range: return on_number("upTo", e);
    case Op::unwrap: return call("unwrap", e);

    case Op::concat:
    case Op::pack: return joined(e);
    case Op::decimal:
      return applied("Bytes.decimal", {applied("word", {typed(e.operands[0])}), count(1),
                                       atom(ir_[e.operands[2]].is_zero() ? "false" : "true")});
    case Op::pad: return applied("Bytes.pad", {value(e.operands[0]), count(1)});
    case Op::parse: {
      const ir::Type& number = ir_[ir_[e.type].value];
      return call(fmt::format("{}.parse {}", family(number), number.number.bits), e);
    }
    case Op::split: return call("Bytes.split", e);
    case Op::encode: return encoded(model_, ir_.types_of(e.operands), values(e.operands));
    case Op::keccak:
    case Op::sha256:
    case Op::ripemd160:
    case Op::ecrecover: break;
  }
  return call(std::string{ir::spelling(n.op)}, e);
}

TermList Terms::operands(const ir::Expr& e) {
  TermList terms{typed(e.operands[0])};
  append(terms, values({e.operands.begin() + 1, e.operands.end()}));
  return terms;
}

Term Terms::call(const std::string& function, const ir::Expr& e) {
  const Term result = applied(function, operands(e));
  return ir_.own_failures(e) != 0 ? performed(result) : result;
}

Term Terms::on_number(std::string_view name, const ir::Expr& e) {
  return call(fmt::format("{}.{}", family(ir_[ir_.type_of(e.operands[0])]), name), e);
}

Term Terms::infix(std::string_view symbol, const ir::Expr& e) {
  const TermList sides = operands(e);
  return between(sides[0], symbol, sides[1]);
}

Term Terms::shift(std::string_view symbol, const ir::Expr& e) {
  const Term left = typed(e.operands[0]);
  const Term count = value(e.operands[1]);
  // A count without a type would leave the shift without one, and so any numeral beside it.
  return between(
      left, symbol,
      count.needs_type ? atom(fmt::format("({} : Nat)", count.text)) : count.dot("toNat"));
}

Term Terms::comparison(std::string_view symbol, const ir::Expr& e) {
  const ir::TypeId id = ir_.type_of(e.operands[0]);
  const bool is_order = !e.is(Op::equal) && !e.is(Op::unequal);
  Term left = typed(e.operands[0]);
  Term right = ir_[id].is_word() ? value(e.operands[1]) : typed(e.operands[1]);
  if (!is_order) need_equality(model_, id);
  if (is_order && (id == ir::kBool || ir_[id].kind == TypeKind::enumeration)) {
    for (Term* const side : {&left, &right})
      *side = side->dot(id == ir::kBool ? "toNat" : "ctorIdx");
  }
  return as_prop(between(left, symbol, right), Shape::relation);
}

Term Terms::logical(const ir::Expr& e) {
  const Term left = prop(e.operands[0]);
  const bool is_and = e.is(Op::logical_and);
  if (!ir_[e.operands[1]].facts.may_fail()) {
    const bool continues = ir_[e.operands[0]].node == e.node;
    return as_prop(
        atom(fmt::format("{} {} {}", continues ? left.text : left.within(Shape::relation),
                         is_and ? "∧" : "∨", prop(e.operands[1]).within(Shape::relation))),
        Shape::compound);
  }
  const std::string right = action(e.operands[1]).text;
  return performed(
      compound(fmt::format("if {} then {} else {}", left.text, is_and ? right : "pure true",
                           is_and ? "pure false" : right)));
}

Term Terms::conversion(const ir::Expr& e) {
  const ir::Type& from = ir_[ir_.type_of(e.operands[0])];
  const ir::Type& to = ir_[e.type];
  if (from.kind == TypeKind::boolean) {
    return compound(fmt::format("if {} then (1 : {}) else 0", prop(e.operands[0]).text,
                                type_term(model_, e.type).text));
  }
  Term source = typed(e.operands[0]);
  if (to.kind == TypeKind::boxed) return applied("Abi.box", {codec(model_, to.value), source});
  if (from.kind == TypeKind::boxed) return applied("Abi.unbox", {codec(model_, e.type), source});
  if (from.kind == TypeKind::enumeration) {
    source = applied(fmt::format("U.ofNat {}", from.number.bits), {source.dot("ctorIdx")});
  }
  if (!to.is_word() || from.number == to.number) return source;
  const bool keeps_sign = from.number.is_signed == to.number.is_signed;
  const auto function = [&](std::string_view name) {
    return fmt::format("{}.{} {}", family(to), name, to.number.bits);
  };
  if (to.number.covers(from.number)) {
    return applied(function(keeps_sign ? "widen" : "ofUnsigned"), {source});
  }
  return performed(applied(function(from.number.is_signed && !keeps_sign ? "fitInt" : "fit"),
                           {source.dot(from.number.is_signed ? "toInt" : "toNat")}));
}

Term Terms::on_map(std::string_view name, const ir::Expr& e) {
  need_equality(model_, ir_[ir_.type_of(e.operands[0])].key);
  const TermList given = operands(e);
  return applied(given[0].dot(name).text, {given.begin() + 1, given.end()});
}

Term Terms::map_only(const ir::Expr& e) {
  need_equality(model_, ir_.type_of(e.operands[0]));
  const TermList given = operands(e);
  return as_prop(applied(given[0].dot("Only").text, {list_of({given.begin() + 1, given.end()})}),
                 Shape::application);
}

Term Terms::joined(const ir::Expr& e) {
  const TermList parts = map_each(
      e.operands, [&](ir::ExprId id) { return packed(model_, ir_.type_of(id), typed(id)); });
  if (parts.size() == 1) return parts[0];
  const auto text = [](const Term& part) { return part.within(Shape::application); };
  return compound(join(map_each(parts, text), " ++ "));
}

}  // namespace cambrian::lean
