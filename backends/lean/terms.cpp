#include "lean/terms.h"

#include "ir/world.h"
#include "support/text.h"

namespace cambrian::lean {
namespace {

using ir::ExprId;
using ir::Op;
using ir::TypeKind;
using Shape = Term::Shape;

Term application(std::string text) {
  return {.text = std::move(text), .shape = Shape::application};
}
Term compound(std::string text) { return {.text = std::move(text), .shape = Shape::compound}; }
Term performed(std::string action) {
  return {.text = fmt::format("(← {})", action), .action = std::move(action)};
}

std::string_view symbol(Op op) {
  switch (op) {
    case Op::bit_and: return "&&&";
    case Op::bit_or: return "|||";
    case Op::bit_xor: return "^^^";
    case Op::shift_left: return "<<<";
    case Op::shift_right: return ">>>";
    case Op::equal: return "=";
    case Op::unequal: return "≠";
    case Op::less_equal: return "≤";
    case Op::greater_equal: return "≥";
    default: return ir::spelling(op);
  }
}

std::string_view checked_name(Op op) {
  switch (op) {
    case Op::add: return "add";
    case Op::subtract: return "sub";
    case Op::multiply: return "mul";
    case Op::divide: return "div";
    default: return "mod";
  }
}

char family(const ir::Type& type) { return type.number.is_signed ? 'I' : 'U'; }

}  // namespace

const std::string& Terms::declare(ir::LocalId local) {
  return locals_[local] = claim(ir_[local].name);
}

std::string Terms::binders(const std::vector<ir::LocalId>& locals, std::string_view prefix) {
  std::string text;
  for (const ir::LocalId local : locals)
    text += fmt::format(" ({} : {})", declare(local), names_.type(ir_[local].type, prefix));
  return text;
}

void Terms::enter(std::string state, std::string context) {
  state_ = std::move(state);
  context_ = std::move(context);
}

Term Terms::term(ExprId id) {
  const ir::Expr& e = ir_[id];
  return std::visit([&](const auto& node) { return on(node, e); }, e.node);
}

Term Terms::value(ExprId id) {
  const Term result = term(id);
  return result.is_prop ? application("decide " + result.argument()) : result;
}

Term Terms::prop(ExprId id) {
  Term result = term(id);
  if (result.is_prop) return result;
  return {.text = result.within(Shape::application) + " = true",
          .shape = Shape::relation,
          .is_prop = true};
}

Term Terms::typed(ExprId id) {
  Term result = value(id);
  if (!result.is_numeral) return result;
  return {.text = fmt::format("({} : {})", result.text, names_.type(ir_.type_of(id)))};
}

Term Terms::applied(std::string name, const ir::Exprs& arguments) {
  for (const ExprId id : arguments) name += " " + value(id).argument();
  return {.text = std::move(name), .shape = arguments.empty() ? Shape::atom : Shape::application};
}

std::string Terms::words(const ir::Exprs& ids) {
  return fmt::format(
      "[{}]", join(map_each(ids, [&](ExprId id) { return "word " + typed(id).argument(); })));
}

std::string Terms::binding(ir::LocalId local, ExprId id, bool is_inline) {
  Term bound = value(id);
  // A bare `if` would take the rest of the line into its `else`.
  if (is_inline && bound.action.starts_with("if ")) bound.action = "(" + bound.action + ")";
  const std::string head = fmt::format("let {} : {}", declare(local), names_.type(ir_[local].type));
  return bound.action.empty() ? fmt::format("{} := {}", head, bound.text)
                              : fmt::format("{} ← {}", head, bound.action);
}

void Terms::write_result(Writer& out, ExprId id, bool in_do_block) {
  const ir::Expr& e = ir_[id];
  if (const auto* const let = e.as<ir::Let>()) {
    out.lines(binding(let->local, e.operands[0]));
    write_result(out, e.operands[1], in_do_block);
  } else if (e.as<ir::Branch>() != nullptr) {
    out.line("if {} then", prop(e.operands[0]).text);
    const auto branches = out.indented();
    write_result(out, e.operands[1], in_do_block);
    out.between("else");
    write_result(out, e.operands[2], in_do_block);
  } else if (const Term result = value(id); !result.action.empty()) {
    out.lines(result.action);
  } else {
    out.line("{}{}", in_do_block ? "return " : "", result.text);
  }
}

Term Terms::action(ExprId id) {
  std::string lets;
  for (; ir_[id].as<ir::Let>() != nullptr; id = ir_[id].operands[1]) {
    lets += binding(ir_[id].as<ir::Let>()->local, ir_[id].operands[0], true) + "; ";
  }
  const Term result = typed(id);
  const std::string last = result.action.empty() ? "pure " + result.argument() : result.action;
  // Its own `do` keeps its checked operations from running outside it.
  if (lets.empty() && last.find("←") == std::string::npos && !last.starts_with("if "))
    return application(last);
  return {.text = fmt::format("(do {}{})", lets, last)};
}

Term Terms::on(const ir::Literal& n, const ir::Expr& e) const { return literal(e.type, n.value); }

Term Terms::literal(ir::TypeId id, const Word& word) const {
  const ir::Type& type = ir_[id];
  switch (type.kind) {
    case TypeKind::boolean: return {.text = word.is_zero() ? "false" : "true"};
    case TypeKind::enumeration:
      return {.text = fmt::format("{}.{}", names_[type.enumeration],
                                  names_.variants(type.enumeration)[word.low()])};
    case TypeKind::map: return {.text = "∅", .is_numeral = true};
    case TypeKind::address:
      if (word == ir::kTester) return {.text = "tester"};
      return {.text = word.is_zero() ? "0" : "0x" + word.hex(), .is_numeral = true};
    default:
      return {.text = type.number.decimal(word),
              .shape = type.number.is_negative(word) ? Shape::compound : Shape::atom,
              .is_numeral = true};
  }
}

Term Terms::on(const ir::LocalRef& n, const ir::Expr& /*e*/) {
  return {.text = locals_.at(n.local)};
}
Term Terms::on(const ir::ConstantRef& n, const ir::Expr& /*e*/) {
  return {.text = names_[n.constant]};
}
Term Terms::on(const ir::MemberRef& n, const ir::Expr& /*e*/) {
  return {.text = fmt::format("{}.{}", state_, names_[n.member])};
}

Term Terms::on(const ir::ContextRef& n, const ir::Expr& /*e*/) {
  using ir::ContextField;
  if (n.field <= ContextField::self)
    return {.text = fmt::format("{}.{}", context_, ir::spelling(n.field))};
  if (n.field <= ContextField::chain_id || n.field == ContextField::skips_from) {
    return {.text = fmt::format("{}.chain.{}", context_, ir::spelling(n.field))};
  }
  // No step changes the others.
  if (n.field == ContextField::origin) return {.text = "origin"};
  return {.text = ir::starting_value(n.field).decimal(), .is_numeral = true};
}

Term Terms::on(const ir::Branch& /*n*/, const ir::Expr& e) {
  const std::string condition = prop(e.operands[0]).text;
  const bool may_fail = ir_[e.operands[1]].facts.may_fail() || ir_[e.operands[2]].facts.may_fail();
  const Term then = may_fail ? action(e.operands[1]) : typed(e.operands[1]);
  const Term otherwise = may_fail ? action(e.operands[2]) : value(e.operands[2]);
  const std::string text = fmt::format("if {} then {} else {}", condition,
                                       then.within(Shape::application), otherwise.text);
  return may_fail ? performed(text) : compound(text);
}

Term Terms::on(const ir::Let& n, const ir::Expr& e) {
  std::string first = binding(n.local, e.operands[0], true);
  if (!e.facts.may_fail())
    return {.text = fmt::format("({}; {})", first, typed(e.operands[1]).text)};
  return performed(fmt::format("(do {}; {})", first, action(e.operands[1]).text));
}

Term Terms::on(const ir::Apply& n, const ir::Expr& e) {
  const ir::Function& function = ir_[n.function];
  Term call = applied(names_[n.function], e.operands);
  if (function.owner) call = application(fmt::format("{} {} {}", call.text, state_, context_));
  return ir_[function.body].facts.may_fail() ? performed(call.text) : call;
}

Term Terms::on(const ir::Query& n, const ir::Expr& e) {
  return performed(
      fmt::format("{}.query {}", context_, applied(names_[n.route], e.operands).argument()));
}

Term Terms::on(const ir::AddressOf& n, const ir::Expr& e) {
  return applied(names_[n.entity] + ".address", e.operands);
}

Term Terms::on(const ir::Primitive& n, const ir::Expr& e) {
  switch (n.op) {
    case Op::logical_not:
      return {
          .text = "¬" + prop(e.operands[0]).argument(), .shape = Shape::relation, .is_prop = true};
    case Op::logical_and:
    case Op::logical_or: return logical(n.op, e);
    case Op::convert: return conversion(e);
    case Op::balance: return applied(context_ + ".chain.balance", e.operands);
    default: return n.op >= Op::map_get ? map_operation(n.op, e) : binary(n.op, e);
  }
}

Term Terms::binary(Op op, const ir::Expr& e) {
  const ir::Type& type = ir_[ir_.type_of(e.operands[0])];
  const bool is_shift = op == Op::shift_left || op == Op::shift_right;
  Term left = value(e.operands[0]);
  Term right = value(e.operands[1]);
  // A numeral takes its type from the other side, if that has one.
  if (left.is_numeral && (is_shift || right.is_numeral)) left = typed(e.operands[0]);
  if (ir_.own_failures(e) != 0) {
    return performed(fmt::format("{}.{} {} {}", family(type), checked_name(op), left.argument(),
                                 right.argument()));
  }
  // A count without a type would leave the shift without one, and so any numeral beside it.
  if (is_shift) {
    right = {.text = right.is_numeral ? fmt::format("({} : Nat)", right.text)
                                      : right.argument() + ".toNat"};
  }
  if (type.kind == TypeKind::enumeration && op != Op::equal && op != Op::unequal) {
    for (Term* const side : {&left, &right}) *side = {.text = side->argument() + ".ctorIdx"};
  }
  return {.text = fmt::format("{} {} {}", left.within(Shape::application), symbol(op),
                              right.within(Shape::application)),
          .shape = ir::is_comparison(op) ? Shape::relation : Shape::compound,
          .is_prop = ir::is_comparison(op)};
}

Term Terms::logical(Op op, const ir::Expr& e) {
  const Term left = prop(e.operands[0]);
  const bool is_and = op == Op::logical_and;
  if (!ir_[e.operands[1]].facts.may_fail()) {
    return {.text = fmt::format(
                "{} {} {}", ir_[e.operands[0]].is(op) ? left.text : left.within(Shape::relation),
                is_and ? "∧" : "∨", prop(e.operands[1]).within(Shape::relation)),
            .shape = Shape::compound,
            .is_prop = true};
  }
  const std::string right = action(e.operands[1]).text;
  return performed(fmt::format("if {} then {} else {}", left.text, is_and ? right : "pure true",
                               is_and ? "pure false" : right));
}

Term Terms::conversion(const ir::Expr& e) {
  const ir::Type& from = ir_[ir_.type_of(e.operands[0])];
  const ir::Type& to = ir_[e.type];
  if (from.kind == TypeKind::boolean) {
    return compound(
        fmt::format("if {} then (1 : {}) else 0", prop(e.operands[0]).text, names_.type(e.type)));
  }
  Term source = typed(e.operands[0]);
  if (from.kind == TypeKind::enumeration)
    source = application(fmt::format("U.ofNat 8 {}.ctorIdx", source.argument()));
  if (from.number == to.number) return source;
  const bool keeps_sign = from.number.is_signed == to.number.is_signed;
  if (to.number.covers(from.number)) {
    return application(fmt::format("{}.{} {} {}", family(to), keeps_sign ? "widen" : "ofUnsigned",
                                   to.number.bits, source.argument()));
  }
  return performed(fmt::format(
      "{}.{} {} {}.{}", family(to), from.number.is_signed && !keeps_sign ? "fitInt" : "fit",
      to.number.bits, source.argument(), from.number.is_signed ? "toInt" : "toNat"));
}

Term Terms::map_operation(Op op, const ir::Expr& e) {
  const std::string map = typed(e.operands[0]).argument();
  const ir::Exprs rest{e.operands.begin() + 1, e.operands.end()};
  if (op == Op::map_size) return application(fmt::format("U.ofNat 256 {}.size", map));
  if (op != Op::map_only) return applied(fmt::format("{}.{}", map, ir::spelling(op)), rest);
  return {.text = fmt::format("{}.Only [{}]", map,
                              join(map_each(rest, [&](ExprId key) { return value(key).text; }))),
          .shape = Shape::application,
          .is_prop = true};
}

std::string revert_term(const ir::Module& ir, Terms& terms, const ir::Failure& failure) {
  switch (failure.kind) {
    case ir::Failure::Kind::code: return fmt::format("(.code {})", failure.code);
    case ir::Failure::Kind::error:
      return fmt::format("(.error \"{}\" {})", ir[failure.error].name,
                         terms.words(failure.arguments));
    case ir::Failure::Kind::panic:
      if (const auto code = ir.known_word(failure.arguments[0]))
        return fmt::format("(.panic 0x{})", code->hex(2));
      return fmt::format("(.panic {}.toNat)", terms.typed(failure.arguments[0]).argument());
    default: return ".wrongSender";
  }
}

std::string log_term(const ir::Module& ir, Terms& terms, const ir::Emit& log) {
  return fmt::format("Log.mk \"{}\" {}", ir[log.event].name, terms.words(log.arguments));
}

}  // namespace cambrian::lean
