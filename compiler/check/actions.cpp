#include "check/route_parts.h"

namespace cambrian::check {
namespace {

class ActionChecker {
 public:
  ActionChecker(Context& c, ExprChecker& checker, ir::RouteId route)
      : c_(c), checker_(checker), route_(c.ir[route]), kind_(c.routes[route]->kind) {}

  ir::Block block(const ast::Acts& acts) {
    ir::Block out;
    for (const ast::Act& act : acts) {
      const Statement node =
          std::visit([&](const auto& a) { return this->on(a, act.span); }, act.node);
      if (node) out.push_back({.node = *node, .span = act.span});
    }
    return out;
  }

 private:
  using Statement = std::optional<decltype(ir::Stmt::node)>;

  ir::Block branch(const ast::Acts& acts) {
    const std::size_t first = checker_.variables().size();
    ir::Block out = block(acts);
    checker_.end_scope(first);
    return out;
  }

  /// Reports an effect in a route that promises none.
  bool allow_effect(Span span, std::string_view verb) {
    if (kind_ == ast::RouteKind::view) {
      c_.diags.error("E29", span, "a `view` route cannot {}", verb);
    } else if (kind_ == ast::RouteKind::pure) {
      c_.diags.error("V11", span, "a `pure` route cannot {}", verb);
    } else {
      return true;
    }
    return false;
  }

  Statement refuse(Span span, std::string_view what) {
    c_.unsupported(span, what);
    return std::nullopt;
  }

  Statement on(const ast::Binding& a, Span /*span*/) {
    return checker_.bind(a.pattern, checker_.infer(a.value));
  }

  Statement on(const ast::Throw& a, Span /*span*/) { return ir::Fail{checker_.failure(a)}; }

  Statement on(const ast::Emit& a, Span span) {
    ir::Emit log = checker_.log(a.event, a.arguments);
    return allow_effect(span, "emit") ? Statement{std::move(log)} : std::nullopt;
  }

  Statement on(const ast::Return& a, Span span) {
    if (!route_.result) {
      if (!a.values.empty()) {
        c_.diags
            .error("V42", span, "`{}` has no result type, so it cannot return a value", route_.name)
            .help("declare one with `-> Type`");
      }
    } else if (a.values.size() == 1) {
      return ir::Return{checker_.check(a.values[0], {.type = *route_.result, .code = "V67"})};
    } else if (route_.result != ir::kInvalid) {
      c_.diags.error("V67", span, "`{}` must return one {}", route_.name,
                     c_.describe(*route_.result));
    }
    return ir::Return{};
  }

  Statement on(const ast::IfAct& a, Span /*span*/) {
    return ir::If{.condition = checker_.check(a.condition, {.type = ir::kBool, .code = "V76"}),
                  .then = branch(a.then),
                  .otherwise = branch(a.otherwise)};
  }

  Statement on(const ast::Send& a, Span span) {
    if (a.capture) {
      checker_.variables().add(*a.capture, c_.invalid());
      c_.refused.insert(a.capture->text);
    } else if (!allow_effect(span, a.route ? "send" : "transfer")) {
      return std::nullopt;
    }
    return refuse(span, a.route ? "sends" : "transfers");
  }

  Statement on(const ast::Deploy& /*a*/, Span span) {
    return allow_effect(span, "deploy") ? refuse(span, "`deploy`") : std::nullopt;
  }
  Statement on(const ast::ForAct& /*a*/, Span span) { return refuse(span, "loops"); }
  Statement on(const ast::CallAct& /*a*/, Span span) { return refuse(span, "`call` in a route"); }

  Statement on(const ast::PlatformAct& a, Span span) {
    if (a.space.text == "gosh") {
      c_.diags.warning("E02", span, "`gosh::{}` is for TVM chains and does nothing here",
                       a.function.text);
    } else {
      c_.diags.error("E16", span, "there is no action `{}::{}`", a.space.text, a.function.text);
    }
    return std::nullopt;
  }

  Statement on(const ast::Rescue& /*a*/, Span span) {
    c_.diags.error("E26", span,
                   "`rescue` exists only on TVM chains: here a failure cannot be caught");
    return std::nullopt;
  }

  Context& c_;
  ExprChecker& checker_;
  const ir::Route& route_;
  ast::RouteKind kind_;
};

}  // namespace

ir::Block check_actions(Context& c, ExprChecker& checker, ir::RouteId route,
                        const ast::Acts& acts) {
  return ActionChecker(c, checker, route).block(acts);
}

}  // namespace cambrian::check
