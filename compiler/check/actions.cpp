#include "check/iteration.h"
#include "check/route_parts.h"
#include "ir/walk.h"

namespace cambrian::check {
namespace {

using Binder = ExprChecker::Binder;

void add_captures(const ast::Acts& acts, Set<std::string_view>& names) {
  for (const ast::Act& act : acts) {
    if (const auto* const send = std::get_if<ast::Send>(&act.node);
        send != nullptr && send->capture) {
      names.insert(send->capture->text);
    } else if (const auto* const choice = std::get_if<ast::IfAct>(&act.node)) {
      add_captures(choice->then, names);
      add_captures(choice->otherwise, names);
    }
  }
}

class ActionChecker {
 public:
  explicit ActionChecker(RouteContext& r)
      : r_(r), c_(r.c), checker_(r.checker), route_(c_.ir[r.id]) {}

  ir::Block block(const ast::Acts& acts) {
    ir::Block out;
    for (const ast::Act& act : acts) {
      Bindings bindings;
      Statement node = std::visit(
          [&](const auto& a) {
            if constexpr (requires { this->on(a, act.span, bindings); }) {
              return this->on(a, act.span, bindings);
            } else {
              return this->on(a, act.span);
            }
          },
          act.node);
      for (const ir::Bind& bound : bindings) out.push_back({.node = bound, .span = act.span});
      if (!node) continue;
      out.push_back({.node = std::move(*node), .span = act.span});
      // Lowering writes out the macros in these operands.
      if (!out.back().hands_over()) continue;
      for (const ExprId operand : ir::operands_of(out.back())) {
        if (c_.ir[operand].facts.has(ir::Facts::reads_state)) demand_small_expansion(c_, operand);
      }
    }
    return out;
  }

 private:
  /// Its scope ends with the variables from `first` on.
  ir::Block inner_block(const ast::Acts& acts, std::size_t first, Span span) {
    const Nested nested(c_);
    nested.demand_room(span);
    ++depth_;
    ir::Block out = block(acts);
    --depth_;
    checker_.end_scope(first);
    return out;
  }

  void refuse_in_loop(Span span, std::string_view what) {
    if (loops_ > 0) c_.diags.error("V29", span, "a `for` action cannot hold a `{}`", what);
  }

  Statement on(const ast::Binding& a, Span /*span*/, Bindings& out) {
    checker_.bind(a.pattern, checker_.infer(a.value), Binder::let, out);
    return std::nullopt;
  }

  Statement on(const ast::Throw& a, Span /*span*/) { return ir::Fail{checker_.failure(a)}; }

  Statement on(const ast::Emit& a, Span span) {
    ir::Emit log = checker_.log(a.event, a.arguments);
    return r_.allow_effect(span, "emit") ? Statement{std::move(log)} : std::nullopt;
  }

  Statement on(const ast::Return& a, Span span) {
    refuse_in_loop(span, "return");
    if (!route_.result) {
      if (!a.values.empty()) {
        c_.diags
            .error("V42", span, "`{}` has no result type, so it cannot return a value", route_.name)
            .help("declare one with `-> Type`");
      }
    } else if (!a.values.empty()) {
      const ast::Expr several{.span = a.values.front()->span.to(a.values.back()->span),
                              .node = ast::Tuple{a.values}};
      return ir::Return{checker_.check(a.values.size() == 1 ? a.values[0] : &several,
                                       {.type = *route_.result, .code = "V67"})};
    } else if (route_.result != ir::kInvalid) {
      c_.diags.error("V67", span, "`{}` must return one {}", route_.name,
                     c_.describe(*route_.result));
    }
    return ir::Return{};
  }

  Statement on(const ast::IfAct& a, Span span) {
    const std::size_t first = checker_.variables().size();
    return ir::If{.condition = checker_.check(a.condition, {.type = ir::kBool, .code = "V76"}),
                  .then = inner_block(a.then, first, span),
                  .otherwise = inner_block(a.otherwise, first, span)};
  }

  Statement on(const ast::ForAct& a, Span span) {
    std::optional<Chain> chain = check_source(checker_, a.source);
    // The whole source is evaluated before the first round.
    if (chain && !chain->is_direct()) chain.emplace(checker_, chain->collect(a.source->span));
    const std::size_t first = checker_.variables().size();
    Bindings bindings;
    checker_.bind(a.pattern, chain ? chain->element() : c_.invalid(), Binder::parameter, bindings);
    ir::Block body = map_each(
        bindings, [&](const ir::Bind& bound) { return ir::Stmt{.node = bound, .span = span}; });
    ++loops_;
    append(body, inner_block(a.body, first, span));
    --loops_;
    if (!chain) return std::nullopt;
    return ir::Loop{.source = chain->source(), .round = chain->round(), .body = std::move(body)};
  }

  Statement on(const ast::Send& a, Span span) {
    Statement node = check_send(r_, a, span);
    if (!a.capture) return node;
    refuse_in_loop(span, "var");
    const ast::Name name = *a.capture;
    const auto is_same = [&](const auto& other) { return other.name.text == name.text; };
    if (std::ranges::any_of(r_.syntax.parameters, is_same) ||
        checker_.home().members.contains(name.text) || std::ranges::any_of(r_.captures, is_same) ||
        (captured_.contains(name.text) && checker_.variables().find(name.text) != nullptr)) {
      c_.diags.error("V25", name.span, "`{}` is already a parameter, a member or a `var`",
                     name.text);
    }
    const auto* const send = node ? std::get_if<ir::Send>(&*node) : nullptr;
    const ExprId value = send != nullptr && send->result ? c_.ir.read(*send->result) : c_.invalid();
    checker_.variables().add(name, value).is_read = true;
    captured_.insert(name.text);
    if (depth_ == 0) r_.captures.push_back({.name = name, .value = value, .phase = r_.phase});
    return node;
  }

  Statement on(const ast::Deploy& a, Span span) { return check_deploy(r_, a, span); }
  Statement on(const ast::CallAct& a, Span span) { return check_invoke(r_, a, span); }

  Statement on(const ast::PlatformAct& a, Span span) {
    if (a.space.text != "gosh") {
      c_.diags.error("E16", span, "there is no action `{}::{}`", a.space.text, a.function.text);
      return std::nullopt;
    }
    // Nothing tells which names its operands read.
    for (const std::string_view name : checker_.variables().names())
      checker_.variables().find(name)->is_read = true;
    c_.diags.warning("E02", span, "`gosh::{}` is for TVM chains and does nothing here",
                     a.function.text);
    if (a.function.text == "updateCode") {
      c_.diags.warning("E06", span, "code cannot be upgraded on the EVM");
      c_.diags.warning("W6", span, "the instance keeps its code, and no callback runs");
    }
    if (std::ranges::find(c_.syntax.uses, "gosh", &ast::Name::text) == c_.syntax.uses.end()) {
      c_.diags.error("V22", a.space.span, "`gosh::` needs `use gosh`");
    }
    return std::nullopt;
  }

  Statement on(const ast::Rescue& /*a*/, Span span) {
    c_.diags.error("E26", span,
                   "`rescue` exists only on TVM chains: here a failure cannot be caught");
    return std::nullopt;
  }

  RouteContext& r_;
  Context& c_;
  ExprChecker& checker_;
  const ir::Route& route_;
  Set<std::string_view> captured_;
  unsigned depth_ = 0;
  unsigned loops_ = 0;
};

}  // namespace

bool RouteContext::allow_effect(Span span, std::string_view verb) const {
  if (syntax.kind == ast::RouteKind::view) {
    c.diags.error("E29", span, "a `view` route cannot {}", verb);
  } else if (syntax.kind == ast::RouteKind::pure) {
    c.diags.error("V11", span, "a `pure` route cannot {}", verb);
  } else {
    return true;
  }
  return false;
}

Set<std::string_view> names_captured(const ast::Route& route) {
  Set<std::string_view> names;
  add_captures(route.acts, names);
  for (const ast::Phase& phase : route.phases) add_captures(phase.acts, names);
  return names;
}

ir::Block check_actions(RouteContext& r, const ast::Acts& acts) {
  return ActionChecker(r).block(acts);
}

}  // namespace cambrian::check
