#include "check/iteration.h"
#include "check/property_parts.h"
#include "ir/evaluate.h"
#include "ir/walk.h"

namespace cambrian::check {
namespace {

using ir::TypeKind;

struct End {
  ExprId value{};
  std::optional<Exact> constant;
};

bool is_ordered(TypeKind kind) { return kind == TypeKind::integer || kind == TypeKind::address; }

/// Whether the value is known when a `fuzz` instance draws. Any is when an action does.
bool is_available(TestContext& p, ExprId value, Span span, const Set<ir::LocalId>* later) {
  Context& c = p.c;
  if (later == nullptr) return true;
  for (const ir::LocalId local : ir::free_locals(c.ir, value)) {
    const bool is_parameter = contains(p.parameters, local);
    if ((is_parameter && !later->contains(local)) || c.ir[local].is_instance) continue;
    c.diags
        .error("T52", span, "`{}` has no value yet when this range is computed", c.ir[local].name)
        .help(is_parameter ? "a range may read unlisted parameters and those listed before it"
                           : "a range cannot read a `let`; repeat its expression");
    return false;
  }
  if (p.is_input_only(value)) return true;
  c.diags.error("T52", span, "a range cannot read state or context").help("use `assume`");
  return false;
}

/// Empty after an error.
std::optional<End> check_end(TestContext& p, const ast::Expr* syntax,
                             const Set<ir::LocalId>* later) {
  Context& c = p.c;
  const ExprId value = p.checker.infer(syntax);
  if (c.is_invalid(value)) return std::nullopt;
  if (!is_ordered(c.kind_of(value)) && c.ir.type_of(value) != ir::kUntyped) {
    c.diags.error("T53", syntax->span, "expected an integer or an address, found {}",
                  c.describe(c.ir.type_of(value)));
    return std::nullopt;
  }
  if (!is_available(p, value, syntax->span, later)) return std::nullopt;
  End end{.value = value, .constant = integer_constant(c, value)};
  if (!end.constant && c.ir.type_of(value) != ir::kUntyped) {
    if (const auto known = ir::evaluate(c.ir, value).value) {
      end.constant = Exact(known->word, c.ir[c.ir.type_of(value)].number);
    }
  }
  return end;
}

/// An untyped end that is no constant takes the type of the other end, if that has one.
ExprId typed_end(Context& c, const End& end, const End& other) {
  if (c.ir.type_of(end.value) != ir::kUntyped) return end.value;
  if (c.kind_of(other.value) != TypeKind::integer) return with_default_type(c, end.value);
  ir::Exprs both{end.value, other.value};
  return unify(c, both, c.ir[end.value].span) == ir::kInvalid ? c.invalid() : both[0];
}

std::optional<checked::Range> check_choices(TestContext& p, ir::LocalId parameter,
                                            const ast::Interval& interval,
                                            const Set<ir::LocalId>* later) {
  Context& c = p.c;
  const ExprId list =
      check_list(p.checker, interval.low, {.type = c.ir[parameter].type, .code = "T53"});
  if (c.is_invalid(list) || !is_available(p, list, interval.span, later)) return std::nullopt;
  if (c.ir[list].is_zero()) {
    c.diags.error("T31", interval.span, "this list is empty").help("give it at least one element");
  } else if (c.type_of(list).holds_map) {
    c.diags.error("T52", interval.span, "a list to pick from cannot hold maps")
        .help("pick a key, and look the map up");
  } else {
    return checked::Range{
        .parameter = parameter, .low = list, .high = list, .is_list = true, .span = interval.span};
  }
  return std::nullopt;
}

}  // namespace

std::optional<checked::Range> check_range(TestContext& p, ir::LocalId parameter,
                                          const ast::Interval& interval,
                                          const Set<ir::LocalId>* later) {
  Context& c = p.c;
  const TypeId type = c.ir[parameter].type;
  if (type == ir::kInvalid) return std::nullopt;
  if (interval.high == nullptr) return check_choices(p, parameter, interval, later);
  if (!is_ordered(c.ir[type].kind)) {
    c.diags
        .error("T52", interval.span, "`{}` is {}, and only integers and addresses take a range",
               c.ir[parameter].name, c.describe(type))
        .help("pick from a list: `in array(...)`");
    return std::nullopt;
  }
  const std::optional<End> low = check_end(p, interval.low, later);
  std::optional<End> high = check_end(p, interval.high, later);
  if (!low || !high) return std::nullopt;
  if (high->constant && !interval.inclusive) high->constant = *high->constant - Exact(1);

  const IntType number = c.ir[type].number;
  const Exact min(number.min(), number);
  const Exact max(number.max(), number);
  if (low->constant && high->constant) {
    if (*high->constant < *low->constant) {
      c.diags.error("T31", interval.span, "this range is empty")
          .help(interval.inclusive ? "" : "`..` leaves out its upper end, and `..=` includes it");
      return std::nullopt;
    }
    if (*low->constant < min || *high->constant > max) {
      c.diags.error("T52", interval.span, "this range leaves {}, which runs from {} to {}",
                    c.describe(type), min.decimal(), max.decimal());
      return std::nullopt;
    }
  }
  const auto value_of = [&](const End& end, const End& other) {
    if (!end.constant) return typed_end(c, end, other);
    return c.ir.literal(type, std::clamp(*end.constant, min, max).word(), c.ir[end.value].span);
  };
  return checked::Range{.parameter = parameter,
                        .low = value_of(*low, *high),
                        .high = value_of(*high, *low),
                        .includes_high = interval.inclusive || high->constant.has_value(),
                        .is_outside_type = (low->constant && *low->constant > max) ||
                                           (high->constant && *high->constant < min),
                        .span = interval.span};
}

}  // namespace cambrian::check
