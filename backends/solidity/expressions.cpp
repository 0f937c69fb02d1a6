#include <bit>
#include <stdexcept>

#include "ir/public_names.h"
#include "ir/walk.h"
#include "solidity/declarations.h"
#include "solidity/functions.h"
#include "solidity/helpers.h"
#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {

using ir::ExprId;
using ir::Op;
using ir::TypeKind;

Code Body::expr(ExprId id) {
  const ir::Expr& e = ir_[id];
  if (e.facts.has(ir::Facts::reads_state)) {
    if (std::optional<Code> known = recall(id)) return std::move(*known);
    if (const std::optional<ir::Place> place = ir::place_of(ir_, id))
      return surroundings_.read(*this, spot(*place), {});
  }
  return std::visit([&](const auto& node) { return this->on(node, e); }, e.node);
}

std::optional<Code> Body::recall(ExprId read) const {
  for (const auto& [known, variable] : remembered_) {
    if (ir::same_expression(ir_, known, read)) return variable;
  }
  return std::nullopt;
}

void Body::forget(const std::function<bool(ExprId)>& is_stale) {
  std::erase_if(remembered_, [&](const auto& entry) { return is_stale(entry.first); });
}

Codes Body::operands(const ir::Exprs& ids) {
  std::vector<unsigned> later_failures(ids.size());
  for (std::size_t i = ids.size(); i-- > 1;) {
    later_failures[i - 1] = later_failures[i] | (ir_[ids[i]].facts.flags & ir::Facts::kFails);
  }
  Codes codes;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    // Solidity promises no order of evaluation. That shows only if operands fail in different ways.
    const unsigned own = ir_[ids[i]].facts.flags & ir::Facts::kFails;
    const bool order_shows =
        own != 0 && later_failures[i] != 0 && !std::has_single_bit(own | later_failures[i]);
    Code code = expr(ids[i]);
    const bool is_too_deep =
        code.depth > 1 && code.depth + std::min(i, kMostArguments) > kDeepestOperand;
    if (order_shows || is_too_deep)
      code = declare(unit_.variable("operand", ir_.type_of(ids[i])), code);
    codes.push_back(std::move(code));
  }
  return codes;
}

Code Body::exact(const Code& code, ir::TypeId type) {
  return code.is_loose ? code.as(unit_.type(type)) : code;
}

Code Body::negated(ExprId condition) {
  const ir::Expr& e = ir_[condition];
  if (e.is(Op::logical_not)) return expr(e.operands[0]);
  if (e.is_comparison()) return binary(ir::opposite(e.as<ir::Primitive>()->op), e);
  const Code code = expr(condition);
  return {
      .text = "!" + code.within(Binding::atom), .binding = Binding::prefix, .depth = code.depth};
}

Body::Nested Body::nested(ExprId id) {
  Writer inner;
  Writer* const outer = std::exchange(out_, &inner);
  Code value = expr(id);
  out_ = outer;
  return {.statements = inner.text(), .value = std::move(value)};
}

Code Body::on(const ir::Literal& n, const ir::Expr& e) {
  const ir::Type& type = ir_[e.type];
  if (!type.is_word()) return {.text = unit_.literal(e.type, 0)};
  return {.text = unit_.literal(e.type, n.value),
          .binding = type.number.is_negative(n.value) ? Binding::prefix : Binding::atom,
          .is_loose = type.kind == TypeKind::integer};
}

Code Body::on(const ir::Text& n, const ir::Expr& e) {
  Code literal{.text = quote(n.bytes)};
  if (e.type != ir::kString) return literal.as("bytes");
  return find_invalid_utf8(n.bytes) ? literal.as("bytes").as("string") : literal;
}

Code Body::on(const ir::LocalRef& n, const ir::Expr& /*e*/) const { return local(n.local); }

Code Body::on(const ir::ConstantRef& n, const ir::Expr& e) {
  // Loose, because solc refuses arithmetic on constants that overflows or divides by zero.
  return {.text = surroundings_.declares(n.constant) ? ir::public_name(ir_[n.constant].name)
                                                     : file_constant(unit_, n.constant),
          .is_loose = ir_[e.type].kind == TypeKind::integer};
}

Code Body::on(const ir::MemberRef& /*n*/, const ir::Expr& /*e*/) {
  throw std::logic_error("a member is read as a place");
}

Code Body::on(const ir::ContextRef& n, const ir::Expr& /*e*/) {
  switch (n.field) {
    case ir::ContextField::sender: return {.text = "msg.sender"};
    case ir::ContextField::value: return {.text = "msg.value"};
    case ir::ContextField::self: return {.text = "address(this)"};
    case ir::ContextField::origin: return {.text = "tx.origin"};
    case ir::ContextField::coinbase: return {.text = "address(block.coinbase)"};
    case ir::ContextField::base_fee: return {.text = "block.basefee"};
    case ir::ContextField::blob_base_fee: return {.text = "block.blobbasefee"};
    case ir::ContextField::gas_price: return {.text = "tx.gasprice"};
    case ir::ContextField::gas_left: return {.text = "gasleft()"};
    case ir::ContextField::prevrandao: return {.text = "block.prevrandao"};
    case ir::ContextField::skips_from: return call(surroundings_.skips_from().value_or(""), {});
    case ir::ContextField::is_static: throw std::logic_error("the EVM guards static calls itself");
    case ir::ContextField::timestamp:
    case ir::ContextField::block_number:
    case ir::ContextField::chain_id: break;
  }
  return {.text = surroundings_.block_field(n.field), .depth = 2};
}

Code Body::on(const ir::Let& n, const ir::Expr& e) {
  bind(n.local, e.operands[0]);
  return expr(e.operands[1]);
}

Code Body::on(const ir::Apply& n, const ir::Expr& e) {
  const ir::Function& function = ir_[n.function];
  const bool is_pure =
      !ir_[function.body].facts.has(ir::Facts::kReadsWorld | ir::Facts::predicts_address);
  const std::string name =
      is_pure ? pure_function(unit_, n.function) : surroundings_.macro(n.function);
  return call(name,
              packed(function.name, locals_of(ir_, function.parameters), operands(e.operands)));
}

Code Body::on(const ir::Query& /*n*/, const ir::Expr& e) {
  return surroundings_.query(*this, e, operands(e.operands));
}

Code Body::on(const ir::AddressOf& n, const ir::Expr& e) {
  return surroundings_.address_of(*this, n.entity, operands(e.operands));
}

Code Body::on(const ir::Construct& n, const ir::Expr& e) {
  const ir::Type& type = ir_[e.type];
  const Codes payload = operands(e.operands);
  if (!type.has_tag()) {
    const Row row = row_of(unit_, e.type);
    return type.kind == TypeKind::record ? construct(row.type, payload, row.fields)
                                         : construct(row.type, payload);
  }
  const std::size_t first = type.variants[n.variant].first;
  Codes fields{{.text = unit_.tag(e.type, n.variant)}};
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const bool is_given = i >= first && i - first < payload.size();
    fields.push_back(is_given ? payload[i - first]
                              : Code{.text = unit_.literal(type.fields[i].type, 0)});
  }
  return construct(unit_.type(e.type), fields);
}

Code Body::on(const ir::Project& n, const ir::Expr& e) {
  return expr(e.operands[0]).dot(field_name(ir_, ir_.type_of(e.operands[0]), n.field));
}

Code Body::on(const ir::Update& n, const ir::Expr& e) {
  return call(update_helper(unit_, e.type, n.field), operands(e.operands));
}

Code Body::on(const ir::HasVariant& n, const ir::Expr& e) {
  if (const std::optional<ir::Place> place = ir::place_of(ir_, e.operands[0])) {
    return surroundings_.read(*this, spot(*place),
                              {.kind = Aspect::Kind::has_variant, .variant = n.variant});
  }
  return comparison(operand(e.operands[0]).dot("tag"),
                    "==", {.text = unit_.tag(ir_.type_of(e.operands[0]), n.variant)});
}

Code Body::on(const ir::Branch& /*n*/, const ir::Expr& e) {
  const Code condition = expr(e.operands[0]);
  Nested then = nested(e.operands[1]);
  Nested otherwise = nested(e.operands[2]);
  if (then.statements.empty() && otherwise.statements.empty()) {
    // On its own a literal is unsigned, so it would not join a signed branch.
    if (ir_[e.type].number.is_signed) {
      then.value = exact(then.value, e.type);
      otherwise.value = exact(otherwise.value, e.type);
    }
    return {.text = fmt::format("{} ? {} : {}", condition.within(Binding::disjunction),
                                then.value.within(Binding::disjunction), otherwise.value.text),
            .binding = Binding::loosest,
            .is_loose = then.value.is_loose && otherwise.value.is_loose,
            .depth = std::max({condition.depth, then.value.depth, otherwise.value.depth})};
  }
  Code chosen = declare(unit_.variable("chosen", e.type), std::nullopt);
  const auto write = [&](const Nested& branch) {
    out().lines(branch.statements);
    assign(chosen, branch.value);
  };
  const auto block = out().block("if ({})", use(condition));
  write(then);
  out().between("} else {");
  write(otherwise);
  return chosen;
}

}  // namespace cambrian::solidity
