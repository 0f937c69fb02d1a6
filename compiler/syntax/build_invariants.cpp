#include "syntax/ast_builder.h"

namespace cambrian::syntax {

ast::Participant AstBuilder::build(Grammar::ParticipantContext* c) {
  return {.name = build(c->id), .entity = build(c->of)};
}

ast::Invariant AstBuilder::build(Grammar::InvariantContext* c) {
  ast::Invariant invariant{.span = span(c->start).to(span(c->title)),
                           .attributes = build_all(c->attributes),
                           .title = quoted(c->title),
                           .participants = build_all(c->participants)};
  if (c->id != nullptr) invariant.participants.push_back({.entity = build(c->id)});
  for (auto* const clause : c->clauses) add_clause(clause, invariant);
  return invariant;
}

void AstBuilder::add_clause(Grammar::ClauseContext* c, ast::Invariant& invariant) {
  const ast::Exprs items = build_all(c->items);
  const std::string_view head = word(c->start).text;
  if (head == "ctx") {
    append(invariant.context, build(c->settings()));
  } else if (head == "init" || head == "with") {
    invariant.inits.push_back(
        {.span = span(c), .instance = build_optional(c->id), .pins = build(c->settings())});
  } else if (head == "track") {
    for (std::size_t i = 0; i < items.size(); ++i) {
      invariant.tracked.push_back({.name = build(c->names[i]), .value = items[i]});
    }
  } else if (head == "derived") {
    invariant.derived.push_back({.name = build(c->id),
                                 .parameters = build(c->formals()),
                                 .result = build(c->type()),
                                 .steps = build_all(c->steps),
                                 .value = items[0]});
  } else if (head == "action") {
    invariant.actions.push_back({.span = span(c->start).to(span(c->formals())),
                                 .instance = build_optional(c->callee == nullptr ? nullptr : c->id),
                                 .route = build(c->callee == nullptr ? c->id : c->callee),
                                 .parameters = build(c->formals()),
                                 .steps = build_all(c->steps)});
  } else if (head == "check") {
    invariant.checks.push_back(items[0]);
  } else if (items.empty()) {
    append(invariant.excluded_routes, build_all(c->names));
  } else {
    auto& others = head == "deploy" ? invariant.deployers : invariant.excluded_senders;
    (head == "senders" ? invariant.senders : others)
        .push_back({.span = span(c), .addresses = items});
  }
}

}  // namespace cambrian::syntax
