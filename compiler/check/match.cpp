#include "check/expressions.h"
#include "ir/value.h"
#include "support/text.h"

namespace cambrian::check {
namespace {

using Kind = ast::Pattern::Kind;

/// The values of a type that no arm names, or `_` if they are too many to list.
std::vector<std::string> missing_cases(const ir::Module& ir, TypeId type,
                                       const std::vector<Word>& covered) {
  const ir::TypeKind kind = ir[type].kind;
  if (kind != ir::TypeKind::boolean && kind != ir::TypeKind::enumeration) return {"`_`"};
  std::vector<std::string> missing;
  for (Word value; value <= ir.max_of(type); value = value + 1) {
    if (contains(covered, value)) continue;
    missing.push_back(fmt::format("`{}`", ir::format_value(ir, type, {.word = value})));
  }
  return missing;
}

}  // namespace

/// Binds the names of an arm's pattern, and gives the value that it tests for. Empty if it takes
/// any.
std::optional<ExprId> ExprChecker::arm_constant(const ast::Pattern& pattern, TypeId subject) {
  if (pattern.kind == Kind::wildcard || pattern.kind == Kind::name) return std::nullopt;
  if (pattern.literal != nullptr && pattern.parts.empty()) {
    return check(pattern.literal, {.type = subject, .code = "V76"});
  }
  if (subject != ir::kInvalid) {
    c_.diags.error("V76", pattern.span, "this pattern does not fit {}", c_.describe(subject));
  }
  refuse_pattern(pattern);
  return c_.invalid();
}

ExprId ExprChecker::on(const ast::Match& e, Span span, Hint slot) {
  // Each arm nests those after it.
  const Nested nested(c_, e.arms.size());
  nested.demand_room(span);
  const ir::Bind subject = ir_.bind("subject", with_default_type(c_, infer(e.subject)));
  const TypeId type = ir_.type_of(subject.value);
  const bool is_simple =
      ir_[subject.value].operands.empty() && !ir_[subject.value].facts.may_fail();
  const ExprId tested = is_simple ? subject.value : ir_.read(subject.local);
  bool is_valid = type != ir::kInvalid;
  bool is_complete = false;
  std::vector<Word> covered;
  ir::Exprs tests;
  ir::Exprs results;
  ir::Exprs unreachable;
  for (const auto& [pattern, value] : e.arms) {
    const std::size_t first = variables_.size();
    const std::optional<ExprId> constant = arm_constant(pattern, type);
    if (pattern.kind == Kind::name) {
      variables_.add(pattern.name, tested);
      variables_.find(pattern.name.text)->is_read = true;
    }
    const ExprId result = result_of(value, slot);
    end_scope(first);
    is_valid = is_valid && !(constant && c_.is_invalid(*constant));
    if (!is_valid) continue;
    const std::optional<Word> word = constant ? ir_.known_word(*constant) : std::nullopt;
    if (is_complete || (word && contains(covered, *word))) {
      c_.diags.warning("V47", pattern.span, "this arm can never be reached");
      unreachable.push_back(result);
      continue;
    }
    results.push_back(result);
    if (word) covered.push_back(*word);
    is_complete = !constant || ir_.max_of(type) < covered.size();
    if (constant && !is_complete)
      tests.push_back(ir_.primitive(ir::Op::equal, {tested, *constant}, pattern.span));
  }
  if (!is_valid) return c_.invalid();
  if (!is_complete) {
    c_.diags.error("V66", span, "this `match` does not cover every value")
        .help("add an arm for " + join(missing_cases(ir_, type, covered), " and "));
    return c_.invalid();
  }
  append(results, unreachable);
  if (unify(c_, results, span) == ir::kInvalid) return c_.invalid();
  ExprId chosen = results[tests.size()];
  for (std::size_t i = tests.size(); i-- > 0;)
    chosen = ir_.branch(tests[i], results[i], chosen, span);
  return is_simple ? chosen : ir_.let({subject}, chosen);
}

}  // namespace cambrian::check
