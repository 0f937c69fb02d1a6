#include "syntax/ast_builder.h"

namespace cambrian::syntax {

using ast::Expr;

void AstBuilder::refuse_late(const std::vector<Grammar::ContextStepContext*>& steps) {
  for (const auto* const step : steps) {
    diagnostics_
        .error("T57", span(step->start),
               "a `ctx` step stands only before the other steps of a property")
        .help("use `msg { ... }` or `sys { ... }` here");
  }
}

void AstBuilder::demand_word(Grammar::NameContext* c, std::string_view expected) {
  if (build(c).text == expected) return;
  diagnostics_.error("V71", span(c), "expected `{}`, found `{}`", expected, build(c).text);
}

ast::Property AstBuilder::build(Grammar::TestContext* c) {
  refuse_late(c->late);
  return {.span = span(c->start).to(span(c->title)),
          .is_test = true,
          .skips_from = c->skipped != nullptr,
          .title = quoted(c->title),
          .entity = build(c->id),
          .start = {.pins = build_or_empty(c->pins)},
          .steps = build_all(c->steps)};
}

ast::Property AstBuilder::build(Grammar::PropertyContext* c) {
  refuse_late(c->late);
  ast::Start start = build(c->opening());
  for (auto* const step : c->leading) append(start.context, build(step->settings()));
  if (c->misplaced != nullptr) {
    diagnostics_.error("V71", span(c->misplaced), "a property's parameters come before `for`")
        .help(fmt::format("write `property {} {} for {}`", word(c->title).text,
                          sources_.excerpt(span(c->misplaced)), build(c->id).text));
  }
  return {.span = span(c->start).to(span(c->title)),
          .title = quoted(c->title),
          .parameters = build_or_empty(c->parameters),
          .entity = build(c->id),
          .start = std::move(start),
          .steps = build_all(c->steps),
          .instances = build_all(c->trials)};
}

ast::Setup AstBuilder::build(Grammar::SetupContext* c) {
  refuse_late(c->late);
  demand_word(c->head, "setup");
  return {.title = quoted(c->title), .entity = build(c->id), .steps = build_all(c->steps)};
}

ast::Instance AstBuilder::build(Grammar::TrialContext* c) {
  return {.span = span(c->kind).to(span(c->title == nullptr ? c->kind : c->title)),
          .attributes = build_all(c->attributes),
          .is_fuzz = c->kind->getType() == Grammar::FUZZ,
          .title = c->title == nullptr ? std::nullopt : std::optional{quoted(c->title)},
          .inputs = build_all(c->inputs),
          .start = build(c->opening())};
}

ast::InstanceInput AstBuilder::build(Grammar::TrialInputContext* c) {
  return {.span = span(c),
          .name = build(c->id),
          .value = build_or_empty(c->fixed),
          .range = build_optional(c->range)};
}

ast::Start AstBuilder::build(Grammar::OpeningContext* c) {
  return {.pins = build_or_empty(c->pins), .context = build_or_empty(c->context)};
}

ast::Interval AstBuilder::build(Grammar::IntervalContext* c) {
  return {.span = span(c),
          .low = build(c->low),
          .high = build_or_empty(c->high),
          .inclusive = c->kind != nullptr && c->kind->getType() == Grammar::THROUGH};
}

ast::Settings AstBuilder::build(Grammar::SettingsContext* c) { return build_all(c->items); }

ast::Setting AstBuilder::build(Grammar::SettingContext* c) {
  const bool qualified = c->key != nullptr;
  return {.span = span(c),
          .space = qualified ? build(c->id) : ast::Name{},
          .key = build_or_empty(qualified ? c->key : c->id),
          .value = build_or_empty(c->given)};
}

const Expr* AstBuilder::build(Grammar::DatumContext* c) {
  if (c->plain != nullptr) return build(c->plain);
  ast::MapLiteral map;
  for (auto* const entry : c->entries) {
    map.keys.push_back(build(entry->expr()));
    map.values.push_back(build(entry->datum()));
  }
  return add(span(c), std::move(map));
}

ast::Step AstBuilder::build(Grammar::StepContext* c) { return {.span = span(c), .node = step(c)}; }

ast::CallStep AstBuilder::call_step(Grammar::StepContext* c) {
  using Mode = ast::CallStep::Mode;
  Mode mode = c->start == c->called ? Mode::plain : Mode::assumed;
  if (c->attempt != nullptr) {
    demand_word(c->attempt, "try");
    mode = Mode::tried;
  }
  return {.mode = mode,
          .peer = build_optional(c->callee == nullptr ? nullptr : c->id),
          .route = build(c->callee == nullptr ? c->id : c->callee),
          .arguments = build(c->arguments)};
}

AstBuilder::StepNode AstBuilder::step(Grammar::StepContext* c) {
  if (c->called != nullptr) return call_step(c);
  switch (c->start->getType()) {
    case Grammar::EXPECT: return expectation(c->outcome());
    case Grammar::ASSUME:
      if (c->title != nullptr) return ast::AssumeInvariantStep{quoted(c->title)};
      return ast::AssumeStep{build(c->given)};
    case Grammar::SKIP_WORD: return ast::SkipStep{build(c->given)};
    case Grammar::ADVANCE_TIME: return ast::AdvanceTimeStep{build(c->given)};
    case Grammar::REGISTRY: return ast::RegistryStep{build(c->id)};
    case Grammar::BOUND:
      return ast::BoundStep{.parameter = build(c->id), .range = build(c->interval())};
    case Grammar::LET:
      return ast::LetStep{
          .name = build(c->id), .type = build_optional(c->declared), .value = build(c->given)};
    case Grammar::USE: return ast::UseStep{quoted(c->title)};
    case Grammar::DEPLOY:
      return ast::DeployStep{.peer = build(c->id),
                             .entity = build(c->callee),
                             .arguments = build(c->arguments),
                             .pins = build_or_empty(c->settings())};
    default: return ast::ContextStep{.head = word(c->start), .settings = build(c->settings())};
  }
}

AstBuilder::StepNode AstBuilder::expectation(Grammar::OutcomeContext* c) {
  switch (c->start->getType()) {
    case Grammar::THROW: return ast::ExpectThrow{failure(span(c), c->code, c->id, c->arguments)};
    case Grammar::EMIT:
      return ast::ExpectEmit{.event = build(c->id), .arguments = build(c->arguments)};
    case Grammar::EFFECTS: return ast::ExpectEffects{build_all(c->listed)};
    case Grammar::RETURN: return return_expectation(c);
    default: break;
  }
  if (c->condition != nullptr) return ast::ExpectCondition{build(c->condition)};
  demand_word(c->id, "state");
  return ast::ExpectState{build_all(c->entries)};
}

AstBuilder::StepNode AstBuilder::return_expectation(Grammar::OutcomeContext* c) {
  const Expr* const returned = with_selectors(add(span(c->start), ast::Returned{}), c->path);
  if (c->relation == nullptr) {
    return ast::ExpectReturn{{.actual = returned, .expected = build(c->condition)}};
  }
  // `return` is the first operand of one condition, under normal precedence.
  ast::Exprs operands{returned};
  append(operands, build_all(c->condition->operands));
  std::vector<Operator> operators{binary_operator(c->relation)};
  for (auto* const op : c->condition->operators) operators.push_back(binary_operator(op));
  return ast::ExpectCondition{apply_precedence(operands, operators)};
}

const Expr* AstBuilder::with_selectors(const Expr* base,
                                       const std::vector<Grammar::SelectorContext*>& selectors) {
  for (auto* const c : selectors) {
    const Span where = base->span.to(span(c));
    if (c->start->getType() == Grammar::LBRACKET) {
      const Expr* const key =
          c->id == nullptr ? literal(c->literal) : add(span(c->id), ast::Path{{build(c->id)}});
      base = add(where, ast::Index{.base = base, .key = key});
    } else {
      base = add(where, ast::Select{.base = base, .field = word(c->stop), .is_selector = true});
    }
  }
  return base;
}

ast::Equality AstBuilder::build(Grammar::StateEntryContext* c) {
  return {.actual = with_selectors(add(span(c->id), ast::Path{{build(c->id)}}), c->path),
          .expected = build(c->given)};
}

ast::Effect AstBuilder::build(Grammar::EffectContext* c) {
  return {
      .span = span(c),
      .route = build_optional(c->id),
      .arguments = build_or_empty(c->actuals()),
      .destination = build_or_empty(c->to),
      .options = c->options == nullptr ? std::vector<ast::Field>{} : build_all(c->options->items)};
}

}  // namespace cambrian::syntax
