#include "check/iteration.h"

#include <array>

#include "support/text.h"

namespace cambrian::check {
namespace {

using ir::Op;
using ir::TypeKind;
using Binder = ExprChecker::Binder;

constexpr std::array kSteps{"iter", "map", "filter", "enumerate", "take", "collect", "fold"};
constexpr std::array kSummaries{"sum", "all", "any"};
/// These return the collection itself, so the type of a slot reaches through them.
constexpr std::array kChanges{"insert", "update", "set", "remove", "push"};

/// A value, or an iterator that has not ended.
using Operand = std::variant<ExprId, Chain>;

class Iteration {
 public:
  explicit Iteration(ExprChecker& checker) : checker_(checker), c_(checker.context()), ir_(c_.ir) {}

  ExprId value(Operand operand, Span span, Hint slot) {
    auto* const chain = std::get_if<Chain>(&operand);
    if (chain == nullptr) return std::get<ExprId>(operand);
    if (const Hint element = element_slot(slot)) {
      const ExprId converted = coerce(c_, at(chain->element(), span), *element);
      if (c_.is_invalid(converted)) return converted;
      if (ir_.type_of(converted) != ir_.type_of(chain->element())) chain->map(converted);
    }
    return chain->collect(span);
  }

  std::optional<Chain> source(Operand operand, Span span) {
    if (auto* const chain = std::get_if<Chain>(&operand)) return std::move(*chain);
    const ExprId held = with_default_type(c_, std::get<ExprId>(operand));
    if (c_.type_of(held).is_collection()) return Chain(checker_, held);
    if (!c_.is_invalid(held)) {
      c_.diags
          .error(checker_.mismatch_code(), span, "there is nothing to go through in {}",
                 c_.describe(ir_.type_of(held)))
          .help("a source is a `Vec`, a map or a range");
    }
    return std::nullopt;
  }

  Operand operand(const ast::Expr* expr, Hint slot) {
    const Nested nested(c_);
    nested.demand_room(expr->span);
    if (const auto* const call = std::get_if<ast::MethodCall>(&expr->node)) {
      return method_call(*call, expr->span, slot);
    }
    const auto* const range = std::get_if<ast::Range>(&expr->node);
    if (range == nullptr) return checker_.elaborate(expr, slot);
    ir::Exprs ends{checker_.infer(range->low), checker_.infer(range->high)};
    const TypeId type = unify_fully(c_, ends, expr->span);
    if (ir_[type].kind == TypeKind::integer) {
      return Chain(checker_, ir_.primitive(Op::range, std::move(ends), expr->span));
    }
    if (type != ir::kInvalid) {
      c_.diags.error(checker_.mismatch_code(), expr->span, "a range takes integers, not {}",
                     c_.describe(type));
    }
    return c_.invalid();
  }

  Operand method_call(const ast::MethodCall& e, Span span, Hint slot) {
    if (const std::optional<ExprId> answered = checker_.static_method(e, span)) return *answered;
    const std::string_view name = e.method.text;
    const bool changes = contains(kChanges, name) && slot && ir_[slot->type].is_collection();
    const bool keeps_elements = name == "collect" || name == "take";
    // A `collect` converts every element, also those that `take` would leave out.
    const auto* const inner = std::get_if<ast::MethodCall>(&e.receiver->node);
    const bool is_chained = inner != nullptr && (name != "take" || inner->method.text != "collect");
    const Hint passed = changes || (keeps_elements && is_chained) ? slot : std::nullopt;
    Operand receiver = operand(e.receiver, passed);
    if (const auto* const held = std::get_if<ExprId>(&receiver);
        held != nullptr && checker_.is_probing && c_.type_of(*held).is_partial &&
        c_.kind_of(*held) != TypeKind::option) {
      return probed(*held, e, span);
    }
    if (!is_step(receiver, name)) {
      const ExprId whole = value(std::move(receiver), e.receiver->span, passed);
      return c_.is_invalid(whole)
                 ? whole
                 : checker_.method(whole, e, span, passed ? passed : fallback_slot(name, slot));
    }
    std::optional<Chain> chain = source(std::move(receiver), e.receiver->span);
    if (!chain || !has_arity(e)) return c_.invalid();
    if (name == "collect") return value(std::move(*chain), span, slot);
    if (name == "fold") return fold(*chain, e, span, slot);
    if (contains(kSummaries, name)) return summary(*chain, e, span);
    if (!add_step(*chain, e, element_slot(slot))) return c_.invalid();
    return std::move(*chain);
  }

  /// The body of a closure or a `for`, with its patterns bound to the values.
  ExprId body(const std::vector<ast::Pattern>& patterns, const ir::Exprs& values,
              const ast::Expr* expr, Hint slot) {
    const std::size_t first = checker_.variables().size();
    Bindings bindings;
    for (std::size_t i = 0; i < values.size(); ++i) {
      checker_.bind(patterns[i], values[i], Binder::parameter, bindings);
    }
    const ExprId result = checker_.result_of(expr, slot);
    checker_.end_scope(first);
    return checker_.within(bindings, result);
  }

  [[nodiscard]] Hint element_slot(Hint slot) const {
    if (slot && slot->type == ir::kBytes) return slot->of(ir::kU8);
    if (!slot || ir_[slot->type].kind != TypeKind::vector) return std::nullopt;
    return slot->of(ir_[slot->type].value);
  }

  /// Adds the element that the body gives. False after an error.
  bool map(Chain& chain, ExprId result) {
    result = with_default_type(c_, result);
    if (!c_.is_invalid(result)) chain.map(result);
    return !c_.is_invalid(result);
  }

 private:
  static Hint fallback_slot(std::string_view name, Hint slot) {
    return name == "unwrap_or" ? slot : std::nullopt;
  }

  /// A stand-in for a method of an accumulator whose type is being looked for. Only putting
  /// something in tells of that type.
  ExprId probed(ExprId open, const ast::MethodCall& e, Span span) {
    const std::string_view name = e.method.text;
    const bool is_vector = c_.kind_of(open) == TypeKind::vector;
    if (name == "remove" || (name == "set" && is_vector)) return open;
    if (contains(kChanges, name)) {
      return checker_.method(is_vector ? open : ir_.literal(ir::kUntypedEmpty, 0, span), e, span,
                             std::nullopt);
    }
    if (name == "get") return ir_.literal(ir_.types.option(ir::kUnknown), 0, span);
    return ir_.literal(name == "len" || name == "length" ? ir::kU256 : ir::kUnknown, 0, span);
  }

  ExprId at(ExprId id, Span span) {
    return ir_.add(ir_[id].node, ir_[id].operands, ir_.type_of(id), span);
  }

  [[nodiscard]] bool is_step(const Operand& receiver, std::string_view name) const {
    const auto* const chain = std::get_if<Chain>(&receiver);
    const TypeId type = chain == nullptr ? ir_.type_of(std::get<ExprId>(receiver))
                                         : ir_.types.vector(ir_.type_of(chain->element()));
    return is_iterator_method(ir_[type], name) ||
           (ir_[type].is_collection() && contains(kSummaries, name) &&
            !c_.methods.contains({name, type}));
  }

  bool has_arity(const ast::MethodCall& e) {
    const std::string_view name = e.method.text;
    std::size_t wanted = contains(std::array{"map", "filter", "take", "all", "any"}, name) ? 1 : 0;
    if (name == "fold") wanted = 2;
    return c_.has_arguments("V78", e.method, wanted, e.arguments.size());
  }

  ExprId closure(const ast::Expr* given, const ir::Exprs& values, Hint slot) {
    const auto* const written = std::get_if<ast::Closure>(&given->node);
    if (written != nullptr && written->patterns.size() == values.size()) {
      return body(written->patterns, values, written->body, slot);
    }
    c_.diags.error("V78", given->span, "expected a closure such as `{} ...`",
                   values.size() == 1 ? "|x|" : "|acc, x|");
    return c_.invalid();
  }

  ExprId condition(const Chain& chain, const ast::Expr* given) {
    return closure(given, {chain.element()}, Slot{.type = ir::kBool, .code = "V76"});
  }

  /// False after an error.
  bool add_step(Chain& chain, const ast::MethodCall& e, Hint element) {
    const std::string_view name = e.method.text;
    if (name == "map") return map(chain, closure(e.arguments[0], {chain.element()}, element));
    if (name == "keys" || name == "values") chain.keep_component(name == "keys" ? 0 : 1);
    if (name == "enumerate") chain.enumerate();
    if (e.arguments.empty()) return true;
    const ExprId operand =
        name == "filter"
            ? condition(chain, e.arguments[0])
            : checker_.check(e.arguments[0], {.type = ir::kU256, .code = checker_.mismatch_code()});
    if (c_.is_invalid(operand)) return false;
    name == "filter" ? chain.filter(operand) : chain.take(operand);
    return true;
  }

  /// The type of a fold whose start has none: the slot's, else the body's, else the default.
  ExprId typed_start(const Chain& chain, ExprId start, const ast::Expr* step, Hint slot) {
    const TypeId open = ir_.type_of(start);
    if (slot && common_type(c_, open, slot->type)) return coerce(c_, start, *slot);
    const ExprId accumulator = ir_.read(ir_.locals.add({.type = open}));
    const bool was_probing = std::exchange(checker_.is_probing, true);
    const ExprId result = closure(step, {accumulator, chain.element()}, std::nullopt);
    checker_.is_probing = was_probing;
    if (c_.is_invalid(result)) return result;
    const TypeId found = common_type(c_, open, ir_.type_of(result)).value_or(open);
    return with_default_type(c_, coerce(c_, start, {.type = found, .code = "V77"}));
  }

  ExprId fold(Chain& chain, const ast::MethodCall& e, Span span, Hint slot) {
    ExprId start = checker_.infer(e.arguments[0]);
    if (c_.type_of(start).is_partial) {
      start = typed_start(chain, start, e.arguments[1], slot);
      // Only the type is wanted, and checking the body again would double with each nested fold.
      if (checker_.is_probing) return start;
    }
    if (c_.is_invalid(start)) return start;
    const TypeId type = ir_.type_of(start);
    const ir::LocalId accumulator = ir_.locals.add({.type = type});
    const ExprId next = closure(e.arguments[1], {ir_.read(accumulator), chain.element()},
                                Slot{.type = type, .code = checker_.mismatch_code()});
    if (ir_[accumulator].name.empty()) ir_.locals[accumulator].name = "acc";
    return c_.is_invalid(next) ? next : chain.fold(accumulator, start, next, std::nullopt, span);
  }

  ExprId summary(Chain& chain, const ast::MethodCall& e, Span span) {
    const std::string_view name = e.method.text;
    const TypeId type = name == "sum" ? ir_.type_of(chain.element()) : ir::kBool;
    const ir::LocalId accumulator = ir_.locals.add({.name = std::string{name}, .type = type});
    const ExprId so_far = ir_.read(accumulator);
    if (name == "sum" && ir_[type].kind != TypeKind::integer) {
      c_.diags
          .error(checker_.mismatch_code(), e.method.span, "`sum` adds integers, not {}",
                 c_.describe(type))
          .help("pick the numbers out with `.values()` or `.map(...)`");
      return c_.invalid();
    }
    if (name == "sum") {
      return chain.fold(accumulator, ir_.literal(type, 0, span),
                        ir_.primitive(Op::add, {so_far, chain.element()}, span), std::nullopt,
                        span);
    }
    const ExprId holds = condition(chain, e.arguments[0]);
    if (c_.is_invalid(holds)) return holds;
    return chain.fold(accumulator, ir_.truth(name == "all", span), holds,
                      name == "all" ? so_far : ir_.primitive(Op::logical_not, {so_far}), span);
  }

  ExprChecker& checker_;
  Context& c_;
  ir::Module& ir_;
};

}  // namespace

bool is_iterator_method(const ir::Type& type, std::string_view name) {
  return (type.is_collection() && contains(kSteps, name)) ||
         (type.kind == TypeKind::map && (name == "keys" || name == "values"));
}

ExprId check_method_call(ExprChecker& checker, const ast::MethodCall& e, Span span, Hint slot) {
  Iteration iteration(checker);
  return iteration.value(iteration.method_call(e, span, slot), span, slot);
}

std::optional<Chain> check_source(ExprChecker& checker, const ast::Expr* source) {
  Iteration iteration(checker);
  return iteration.source(iteration.operand(source, std::nullopt), source->span);
}

ExprId check_list(ExprChecker& checker, const ast::Expr* source, Slot element) {
  Iteration iteration(checker);
  const Slot list = element.of(checker.context().ir.types.vector(element.type));
  Operand operand = iteration.operand(source, list);
  if (const auto* const held = std::get_if<ExprId>(&operand);
      held != nullptr && checker.context().type_of(*held).is_partial) {
    return coerce(checker.context(), *held, list);
  }
  std::optional<Chain> chain = iteration.source(std::move(operand), source->span);
  return chain ? iteration.value(std::move(*chain), source->span, list)
               : checker.context().invalid();
}

ExprId check_for(ExprChecker& checker, const ast::For& e, Span span, Hint slot) {
  Iteration iteration(checker);
  std::optional<Chain> chain = check_source(checker, e.source);
  const bool is_valid =
      chain && iteration.map(*chain, iteration.body(e.patterns, {chain->element()}, e.body,
                                                    iteration.element_slot(slot)));
  return is_valid ? chain->collect(span) : checker.context().invalid();
}

}  // namespace cambrian::check
