#include "check/coverage.h"
#include "check/expressions.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using ir::Op;
using ir::TypeKind;
using Kind = ast::Pattern::Kind;

class MatchChecker {
 public:
  explicit MatchChecker(ExprChecker& checker)
      : checker_(checker), c_(checker.context()), ir_(c_.ir) {}

  ExprId run(const ast::Match& e, Span span, Hint slot) {
    // Each arm nests those after it.
    const Nested nested(c_, e.arms.size());
    nested.demand_room(span);
    Bindings outer;
    ExprId subject = without_lets(ir_, checker_.typed(checker_.infer(e.subject)), outer);
    if (!is_lookup(ir_, subject)) subject = checker_.share(subject, "subject", outer);
    is_valid_ = !c_.is_invalid(subject);
    Coverage coverage(ir_, ir_.type_of(subject));
    ir::Exprs tests;
    ir::Exprs results;
    ir::Exprs unreachable;
    for (const auto& [pattern, value] : e.arms) {
      const std::size_t first = checker_.variables().size();
      Arm arm;
      Shape shape = take_apart(pattern, subject, arm);
      const ExprId result = checker_.within(arm.bindings, checker_.result_of(value, slot));
      checker_.end_scope(first);
      if (!is_valid_) continue;
      if (coverage.add(std::move(shape))) {
        results.push_back(result);
        tests.push_back(arm.test.value_or(ir_.truth(true)));
      } else {
        c_.diags.warning("V47", pattern.span, "this arm can never be reached");
        unreachable.push_back(result);
        keep_payable(ir_, result, outer);
      }
    }
    if (!is_valid_) return c_.invalid();
    if (const std::vector<std::string> missing = coverage.missing(); !missing.empty()) {
      c_.diags.error("V66", span, "this `match` does not cover every value")
          .help("add an arm for " + join(missing, " and "));
      return c_.invalid();
    }
    append(results, unreachable);
    if (unify(c_, results, span) == ir::kInvalid) return c_.invalid();
    // The last arm takes whatever is left.
    ExprId chosen = results[tests.size() - 1];
    for (std::size_t i = tests.size() - 1; i-- > 0;) {
      chosen = ir_.branch(tests[i], results[i], chosen, span);
    }
    return checker_.within(outer, chosen);
  }

 private:
  struct Arm {
    std::optional<ExprId> test;
    Bindings bindings;
  };

  void demand(Arm& arm, ExprId condition) {
    arm.test = arm.test ? ir_.primitive(Op::logical_and, {*arm.test, condition}) : condition;
  }

  /// The variant that a pattern takes, if it is one of the type's.
  std::optional<std::size_t> variant_of(const ast::Pattern& pattern, TypeId id) {
    const ir::Type& type = ir_[ir_.unboxed(id)];
    if (pattern.kind == Kind::tuple) {
      return type.kind == TypeKind::tuple ? std::optional{std::size_t{0}} : std::nullopt;
    }
    if (pattern.kind != Kind::variant) {
      if (type.kind != TypeKind::option) return std::nullopt;
      return pattern.kind == Kind::some ? ir::kSome : ir::kNone;
    }
    if (find_type(c_, pattern.name, checker_.home()) != id) return std::nullopt;
    const ast::Name name = std::get<ast::Path>(pattern.literal->node).names[1];
    const auto found = std::ranges::find(type.variants, name.text, &ir::Variant::name);
    if (found == type.variants.end()) return std::nullopt;
    return found - type.variants.begin();
  }

  Shape refuse(const ast::Pattern& pattern, Arm& arm) {
    is_valid_ = false;
    for (const ast::Pattern& part : pattern.parts) take_apart(part, c_.invalid(), arm);
    return {};
  }

  Shape take_constant(const ast::Pattern& pattern, ExprId value, Arm& arm) {
    const TypeId type = ir_.type_of(value);
    const ExprId constant = checker_.check(pattern.literal, {.type = type, .code = "V76"});
    if (c_.is_invalid(constant)) return refuse(pattern, arm);
    const std::optional<Word> known = ir_.known_word(constant);
    if (!known) {
      c_.diags
          .error("V76", pattern.span, "a pattern must be a constant that fits {}",
                 c_.describe(type))
          .help("compare with `==` in an `if`");
      return refuse(pattern, arm);
    }
    demand(arm, ir_.primitive(Op::equal, {value, constant}, pattern.span));
    return {.head = known};
  }

  /// Adds the pattern's tests and bindings to the arm.
  Shape take_apart(const ast::Pattern& pattern, ExprId value, Arm& arm) {
    if (pattern.kind == Kind::wildcard) return {};
    if (pattern.kind == Kind::name) {
      checker_.bind(pattern, value, ExprChecker::Binder::parameter, arm.bindings);
      return {};
    }
    const TypeId id = ir_.type_of(value);
    if (ir_.unboxed(id) == ir::kInvalid) return refuse(pattern, arm);
    const bool is_number = ir_[id].is_word() || id == ir::kUntyped;
    if (pattern.literal != nullptr && pattern.parts.empty() && is_number) {
      return take_constant(pattern, value, arm);
    }
    const std::optional<std::size_t> variant =
        pattern.kind == Kind::literal ? std::nullopt : variant_of(pattern, id);
    const ir::Type& type = ir_[ir_.unboxed(id)];
    if (!variant || type.payload(*variant).size() != pattern.parts.size()) {
      c_.diags.error("V76", pattern.span, "this pattern does not fit {}", c_.describe(id))
          .help(variant ? "it has " + counted(type.payload(*variant).size(), "part") : "");
      return refuse(pattern, arm);
    }
    value = unbox(c_, value);
    if (type.has_tag()) demand(arm, has_variant(ir_, value, *variant, pattern.span));
    Shape shape{.head = *variant};
    std::size_t field = type.has_tag() ? type.variants[*variant].first : 0;
    for (const ast::Pattern& part : pattern.parts) {
      shape.parts.push_back(take_apart(part, payload_of(ir_, value, field++, part.span), arm));
    }
    return shape;
  }

  ExprChecker& checker_;
  Context& c_;
  ir::Module& ir_;
  bool is_valid_ = true;
};

}  // namespace

ExprId check_match(ExprChecker& checker, const ast::Match& e, Span span, Hint slot) {
  return MatchChecker(checker).run(e, span, slot);
}

}  // namespace cambrian::check
