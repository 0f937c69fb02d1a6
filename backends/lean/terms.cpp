#include "lean/terms.h"

#include "ir/walk.h"
#include "ir/world.h"
#include "lean/code.h"
#include "lean/codecs.h"
#include "lean/data.h"
#include "lean/dispatch.h"
#include "lean/entities.h"

namespace cambrian::lean {
namespace {

using ir::ExprId;
using Shape = Term::Shape;

std::string let_line(const std::string& name, const Term& type, const Term& value) {
  return value.action.empty() ? fmt::format("let {} : {} := {}", name, type.text, value.text)
                              : fmt::format("let {} : {} ← {}", name, type.text, value.action);
}

}  // namespace

TermList Terms::names_of(const std::vector<ir::LocalId>& locals) const {
  return map_each(locals, [&](ir::LocalId local) { return atom(locals_.at(local)); });
}

std::string Terms::binders(const std::vector<ir::LocalId>& locals) {
  std::string text;
  for (const ir::LocalId local : locals) {
    text += fmt::format(" ({} : {})", declare(local), type_term(model_, ir_[local].type).text);
  }
  return text;
}

void Terms::hold(Writer& out, ExprId id) {
  if (ir_[id].operands.empty() && !ir_[id].facts.may_fail()) return;
  const std::string name = claim("operand");
  out.lines(let_line(name, type_term(model_, ir_.type_of(id)), value(id)));
  held_[id] = name;
}

Term Terms::term(ExprId id) {
  if (const auto held = held_.find(id); held != held_.end()) return atom(held->second);
  const ir::Expr& e = ir_[id];
  return std::visit([&](const auto& node) { return this->on(node, e); }, e.node);
}

Term Terms::value(ExprId id) {
  const Term result = term(id);
  return result.is_prop ? applied("decide", {result}) : result;
}

TermList Terms::values(const ir::Exprs& ids) {
  return map_each(ids, [&](ExprId id) { return value(id); });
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
  if (!result.needs_type) return result;
  return atom(fmt::format("({} : {})", result.text, type_term(model_, ir_.type_of(id)).text));
}

std::string Terms::binding(ir::LocalId local, ExprId id, bool is_inline) {
  Term bound = value(id);
  // A bare `if` would take the rest of the line into its `else`.
  if (is_inline && bound.action.starts_with("if ")) bound.action = "(" + bound.action + ")";
  return let_line(declare(local), type_term(model_, ir_[local].type), bound);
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
  if (lets.empty() && last.find("←") == std::string::npos && !last.starts_with("if ")) {
    return {.text = last, .shape = Shape::application};
  }
  return atom(fmt::format("(do {}{})", lets, last));
}

Term Terms::on(const ir::Literal& n, const ir::Expr& e) { return literal(model_, e.type, n.value); }
Term Terms::on(const ir::Text& n, const ir::Expr& /*e*/) { return text_literal(n.bytes); }
Term Terms::on(const ir::LocalRef& n, const ir::Expr& /*e*/) { return atom(locals_.at(n.local)); }
Term Terms::on(const ir::ConstantRef& n, const ir::Expr& /*e*/) {
  return atom(constant(model_, n.constant));
}

Term Terms::on(const ir::MemberRef& n, const ir::Expr& e) {
  const Term state = e.operands.empty()
                         ? atom(in_.state)
                         : applied(slot(model_, ir_[n.member].owner.value()) + ".read",
                                   {atom(in_.context), value(e.operands[0])});
  return state.dot(model_.names[n.member]);
}

Term Terms::on(const ir::ContextRef& n, const ir::Expr& e) {
  using ir::ContextField;
  const Term context = atom(in_.context);
  if (n.field <= ContextField::self || n.field == ContextField::is_static) {
    return context.dot(ir::spelling(n.field));
  }
  if (n.field <= ContextField::chain_id || n.field == ContextField::skips_from) {
    return context.dot("chain").dot(ir::spelling(n.field));
  }
  // No step changes the others.
  if (n.field == ContextField::origin) return atom("origin");
  return literal(model_, e.type, ir::starting_value(n.field));
}

Term Terms::on(const ir::Branch& /*n*/, const ir::Expr& e) {
  const std::string condition = prop(e.operands[0]).text;
  const bool may_fail = ir_[e.operands[1]].facts.may_fail() || ir_[e.operands[2]].facts.may_fail();
  const Term then = may_fail ? action(e.operands[1]) : typed(e.operands[1]);
  const Term otherwise = may_fail ? action(e.operands[2]) : value(e.operands[2]);
  const Term choice = compound(fmt::format("if {} then {} else {}", condition,
                                           then.within(Shape::application), otherwise.text));
  return may_fail ? performed(choice) : choice;
}

Term Terms::on(const ir::Let& n, const ir::Expr& e) {
  const std::string first = binding(n.local, e.operands[0], true);
  if (!e.facts.may_fail()) return atom(fmt::format("({}; {})", first, typed(e.operands[1]).text));
  return performed(atom(fmt::format("(do {}; {})", first, action(e.operands[1]).text)));
}

Term Terms::on(const ir::Apply& n, const ir::Expr& e) {
  TermList arguments = values(e.operands);
  if (ir_[n.function].owner) append(arguments, std::array{atom(in_.state), atom(in_.ctx)});
  const Term call = applied(function(model_, n.function), arguments);
  return ir_[ir_[n.function].body].facts.may_fail() ? performed(call) : call;
}

Term Terms::on(const ir::Query& n, const ir::Expr& e) {
  const TermList given = values(e.operands);
  const Term entry = test_entry(model_, n.route, e.operands[0], {given.begin() + 1, given.end()});
  return performed(applied(in_.context + ".query", {given[0], entry}));
}

Term Terms::on(const ir::AddressOf& n, const ir::Expr& e) {
  return address_of(model_, n.entity, values(e.operands));
}

Term Terms::on(const ir::Construct& n, const ir::Expr& e) {
  return constructed(model_, e.type, n.variant, values(e.operands));
}

Term Terms::on(const ir::Project& n, const ir::Expr& e) {
  return field_of(model_, ir_.type_of(e.operands[0]), typed(e.operands[0]), n.field);
}

Term Terms::on(const ir::Update& n, const ir::Expr& e) {
  const TermList given = operands(e);
  return with_field(model_, e.type, given[0], n.field, given[1]);
}

Term Terms::on(const ir::HasVariant& n, const ir::Expr& e) {
  const Term structure = typed(e.operands[0]);
  if (ir_[ir_.type_of(e.operands[0])].kind == ir::TypeKind::option) {
    return structure.dot(n.variant == ir::kSome ? "isSome" : "isNone");
  }
  return {.text = fmt::format("{} = {}", structure.dot("ctorIdx").text, n.variant),
          .shape = Shape::relation,
          .is_prop = true};
}

Terms::Source Terms::source(ExprId id, const ir::Round& round, const ir::Exprs& body,
                            bool may_fail) {
  const ir::Type& type = ir_[ir_.type_of(id)];
  Source source{.items = typed(id), .is_range = ir_[id].is(ir::Op::range) && may_fail};
  if (ir_[id].is(ir::Op::range) && !may_fail) source.items = source.items.dot("toList");
  std::vector<ir::LocalId> parts{round.item};
  if (type.kind == ir::TypeKind::map) {
    source.items = source.items.dot("entries");
    parts.insert(parts.begin(), round.key.value());
  }
  if (std::ranges::any_of(
          body, [&](ExprId root) { return ir::free_locals(ir_, root).contains(round.position); })) {
    source.items = applied(source.is_range ? "Range.enumerate" : "Vec.enumerate", {source.items});
    parts.insert(parts.begin(), round.position);
  }
  const Term item = atom(claim(parts.size() == 1 ? ir_[round.item].name : "entry"));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    alias(parts[i], component(item, i, parts.size()).text);
  }
  const auto type_of = [&](ir::LocalId local) { return type_term(model_, ir_[local].type); };
  source.binder = fmt::format("({} : {})", item.text, product_of(map_each(parts, type_of)).text);
  return source;
}

Term Terms::on(const ir::Fold& n, const ir::Expr& e) {
  const ExprId goes_on = e.operands[2];
  const ExprId next = e.operands[3];
  const bool may_fail = ir_[next].facts.may_fail() || ir_.own_failures(e) != 0;
  const Term initial = value(e.operands[1]);
  const Source from = source(e.operands[0], n.round, {goes_on, next}, may_fail);
  const std::string head = fmt::format("fun{} {} => ", binders({n.accumulator}), from.binder);
  const bool runs_through = ir_.known_word(goes_on) == Word{1};
  TermList arguments;
  if (!runs_through) arguments = {from.items, compound(head + value(goes_on).text)};
  append(arguments,
         std::array{compound(head + (may_fail ? action(next) : value(next)).text), initial});
  const std::string function = runs_through
                                   ? from.items.dot("foldl").text
                                   : fmt::format("{}.foldWhile", from.is_range ? "Range" : "Vec");
  return may_fail ? performed(applied(function + "M", arguments)) : applied(function, arguments);
}

Term Terms::data(const ir::Exprs& ids) {
  return list_of(
      map_each(ids, [&](ExprId id) { return datum(model_, ir_.type_of(id), typed(id)); }));
}

Term Terms::revert(const ir::Failure& failure) {
  using Kind = ir::Failure::Kind;
  switch (failure.kind) {
    case Kind::code: return applied(".code", {atom(fmt::to_string(failure.code))});
    case Kind::error:
      return applied(fmt::format(".error \"{}\"", model_.names[failure.error]),
                     {data(failure.arguments)});
    case Kind::panic: {
      const std::optional<Word> code = ir_.known_word(failure.arguments[0]);
      return applied(".panic",
                     {code ? atom("0x" + code->hex(2)) : typed(failure.arguments[0]).dot("toNat")});
    }
    case Kind::wrong_sender: return atom(".wrongSender");
    case Kind::transfer_failed: return atom(".transferFailed");
    case Kind::not_factory: return atom(".notFactory");
    case Kind::empty:
    case Kind::static_change:
    case Kind::any: break;
  }
  return atom(".empty");
}

Term Terms::log(const ir::Emit& log) {
  return applied(fmt::format("Log.mk \"{}\"", model_.names[log.event]), {data(log.arguments)});
}

}  // namespace cambrian::lean
