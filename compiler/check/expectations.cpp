#include "check/property_parts.h"

namespace cambrian::check {
namespace {

using ir::Op;

class EqualityChecker {
 public:
  explicit EqualityChecker(PropertyContext& p) : p_(p), ir_(p.c.ir) {}

  std::vector<checked::Step> run(const ast::Equality& equality) {
    compare(p_.checker.infer(equality.actual), equality.expected,
            equality.actual->span.to(equality.expected->span));
    return std::move(steps_);
  }

 private:
  void compare(ExprId actual, const ast::Expr* expected, Span span) {
    const TypeId type = ir_.type_of(actual);
    const auto* const literal = std::get_if<ast::MapLiteral>(&expected->node);
    if (ir_.is_map(type) && literal != nullptr) {
      compare_map(actual, *literal, span);
    } else if (ir_.is_map(type)) {
      p_.c.diags.error("T53", expected->span, "a whole map is compared only with a map literal")
          .help("write `{ key => value, ... }`, or select an entry with `[key]`");
    } else {
      const ExprId value = p_.checker.check(expected, {.type = type, .code = "T53"});
      expect(ir_.primitive(Op::equal, {actual, value}, span), span);
    }
  }

  /// Each listed key reads its value, and every other key reads the default.
  void compare_map(ExprId actual, const ast::MapLiteral& literal, Span span) {
    const Slot key_slot{.type = ir_[ir_.type_of(actual)].key, .code = "T53"};
    ir::Exprs listed{actual};
    for (std::size_t i = 0; i < literal.keys.size(); ++i) {
      const Span entry = literal.keys[i]->span.to(literal.values[i]->span);
      listed.push_back(p_.checker.check(literal.keys[i], key_slot));
      compare(ir_.primitive(Op::map_get, {actual, listed.back()}, entry), literal.values[i], entry);
    }
    expect(ir_.primitive(Op::map_only, std::move(listed), span), span);
  }

  void expect(ExprId condition, Span span) {
    steps_.push_back({.node = ir::Expect{condition}, .span = span});
  }

  PropertyContext& p_;
  ir::Module& ir_;
  std::vector<checked::Step> steps_;
};

}  // namespace

std::vector<checked::Step> check_equality(PropertyContext& p, const ast::Equality& equality) {
  return EqualityChecker(p).run(equality);
}

}  // namespace cambrian::check
