#include <limits>

#include "syntax/ast_builder.h"

namespace cambrian::syntax {
namespace {

ast::RouteKind route_kind(const antlr4::Token* token) {
  switch (token == nullptr ? 0 : token->getType()) {
    case Grammar::VIEW: return ast::RouteKind::view;
    case Grammar::PURE: return ast::RouteKind::pure;
    case Grammar::INIT: return ast::RouteKind::init;
    case Grammar::ACCEPT: return ast::RouteKind::accept;
    case Grammar::PRIVATE: return ast::RouteKind::internal;
    case Grammar::RECOVER:
    case Grammar::ON_BOUNCE: return ast::RouteKind::bounce;
    default: return ast::RouteKind::plain;
  }
}

}  // namespace

void AstBuilder::declaration(Grammar::DeclarationContext* c) {
  if (c->start->getType() == Grammar::USE) {
    program_.uses.push_back(build(c->id));
  } else if (c->path != nullptr) {
    program_.imports.push_back(quoted(c->path));
  } else if (c->start->getType() == Grammar::USING) {
    program_.usings.push_back({.span = span(c),
                               .library = build_optional(c->id),
                               .functions = build_all(c->functions),
                               .type = build(c->type())});
  } else if (auto* const library = c->library()) {
    program_.libraries.push_back({.name = build(library->id),
                                  .functions = build_all(library->functions),
                                  .constants = build_all(library->constants),
                                  .aliases = build_all(library->aliases)});
  } else if (auto* const function = c->function()) {
    program_.functions.push_back(build(function));
  } else if (auto* const data = c->dataDecl()) {
    add_data(data, program_.data);
  } else if (auto* const entity = c->entity()) {
    program_.entities.push_back({.span = span(entity), .name = build(entity->id)});
    for (auto* const part : entity->parts) add_part(part, program_.entities.back());
  } else if (auto* const foreign = c->foreign()) {
    program_.externs.push_back(
        {.name = build(foreign->id), .routes = build_all(foreign->signatures)});
    if (foreign->path != nullptr) program_.externs.back().solidity_import = quoted(foreign->path);
  } else if (auto* const invariant = c->invariant()) {
    program_.invariants.push_back(build(invariant));
    append(program_.invariants.back().attributes, build_all(c->attributes));
  } else if (auto* const setup = c->setup()) {
    program_.setups.push_back(build(setup));
  } else {
    program_.properties.push_back(c->test() != nullptr ? build(c->test()) : build(c->property()));
    program_.properties.back().attributes = build_all(c->attributes);
  }
}

void AstBuilder::add_data(Grammar::DataDeclContext* c, ast::DataDeclarations& data) {
  switch (c->start->getType()) {
    case Grammar::TYPE: data.aliases.push_back(build(c->alias())); break;
    case Grammar::RECORD:
      data.records.push_back({.name = build(c->id), .fields = build_all(c->items)});
      break;
    case Grammar::ENUM:
      data.enums.push_back({.name = build(c->id), .variants = build_all(c->variants)});
      break;
    case Grammar::EVENT:
      data.events.push_back({.name = build(c->id), .fields = build_all(c->logged)});
      break;
    default: data.errors.push_back({.name = build(c->id), .fields = build(c->formals())});
  }
}

void AstBuilder::add_part(Grammar::EntityPartContext* c, ast::Entity& entity) {
  const std::size_t first = c->start->getType();
  if (first == Grammar::ROUTES) {
    for (auto* const route : c->routes) entity.routes.push_back(build(route));
  } else if (first == Grammar::MACRO) {
    entity.macros.push_back({.span = span(c),
                             .name = build(c->id),
                             .parameters = build(c->formals()),
                             .result = build(c->type()),
                             .body = build(c->block())});
  } else if (first == Grammar::CONST) {
    entity.constants.push_back(build(c->constant()));
  } else if (auto* const declared = c->member()) {
    entity.members.push_back(member(declared, first == Grammar::IDENTITY));
    entity.members.back().span = span(c);
  } else {
    add_data(c->dataDecl(), entity.data);
  }
}

ast::Member AstBuilder::member(Grammar::MemberContext* c, bool is_identity) {
  if (!is_identity && c->open == nullptr) {
    diagnostics_.error("V71", span(c), "expected `{{` and the member's transforms after this")
        .help("a member without transforms ends in `{}`");
  }
  return {.is_identity = is_identity,
          .header = build(c->header),
          .initial = build_or_empty(c->initial),
          .transforms = build_all(c->transforms)};
}

ast::Attribute AstBuilder::build(Grammar::AttributeContext* c) {
  ast::Attribute attribute{.span = span(c), .name = build(c->id)};
  if (c->argument == nullptr) return attribute;
  if (c->argument->getType() == Grammar::DEC) {
    attribute.number = number(c->argument);
  } else {
    attribute.text = quoted(c->argument);
  }
  return attribute;
}

ast::TypedName AstBuilder::build(Grammar::TypedNameContext* c) {
  return {.name = build(c->id), .type = build(c->declared)};
}

ast::TypedName AstBuilder::build(Grammar::EventFieldContext* c) {
  ast::TypedName field = build(c->typedName());
  field.indexed = c->indexed != nullptr;
  return field;
}

std::vector<ast::TypedName> AstBuilder::build(Grammar::FormalsContext* c) {
  return build_all(c->items);
}

ast::Function AstBuilder::build(Grammar::FunctionContext* c) {
  return {.span = span(c),
          .name = build(c->id),
          .parameters = build(c->formals()),
          .result = build(c->type()),
          .body = build(c->block())};
}

ast::Constant AstBuilder::build(Grammar::ConstantContext* c) {
  return {.span = span(c), .header = build(c->typedName()), .value = build(c->expr())};
}

ast::Alias AstBuilder::build(Grammar::AliasContext* c) {
  return {.name = build(c->id), .type = build(c->type())};
}

ast::Variant AstBuilder::build(Grammar::VariantContext* c) {
  return {.name = build(c->id), .payload = build_all(c->parts)};
}

ast::Route AstBuilder::build(Grammar::SignatureContext* c) {
  return {.span = span(c),
          .kind = route_kind(c->kind),
          .name = build(c->id),
          .parameters = build(c->formals()),
          .result = build_optional(c->result)};
}

ast::Transform AstBuilder::build(Grammar::TransformContext* c) {
  ast::Transform transform{.span = span(c),
                           .route = build(c->id),
                           .patterns = build_all(c->patterns),
                           .results = build_all(c->phased)};
  if (c->result != nullptr) transform.results.push_back({.value = build(c->result)});
  return transform;
}

ast::Route AstBuilder::build(Grammar::RouteContext* c) {
  return {.span = span(c),
          .attributes = build_all(c->attributes),
          .kind = route_kind(c->kind == nullptr ? nullptr : c->kind->start),
          .name = build(c->id),
          .parameters = build(c->parameters),
          .origins = build_all(c->origins),
          .result = build_optional(c->result),
          .guards = build_or_empty(c->conditions),
          .phases = build_all(c->phases),
          .acts = build_all(c->loose)};
}

ast::Origin AstBuilder::build(Grammar::OriginContext* c) {
  return {.span = span(c),
          .name = build(c->id),
          .arguments = build_optional(c->arguments),
          .options = c->extra == nullptr ? std::nullopt : std::optional{span(c->extra)},
          .failure = build_optional(c->otherwise)};
}

std::vector<ast::Guard> AstBuilder::build(Grammar::GuardsContext* c) {
  return map_each(c->items, [&](Grammar::GuardContext* guard) {
    return ast::Guard{.condition = build(guard->condition), .failure = build(guard->otherwise)};
  });
}

ast::Throw AstBuilder::failure(Span where, const antlr4::Token* code, Grammar::NameContext* error,
                               Grammar::ActualsContext* arguments) {
  ast::Throw thrown{
      .span = where, .error = build_optional(error), .arguments = build_optional(arguments)};
  if (code != nullptr) {
    const Word value = number(code);
    if (value > std::numeric_limits<std::uint32_t>::max()) {
      diagnostics_.error("V77", span(code), "a throw code is at most 4294967295");
    }
    thrown.code = static_cast<std::uint32_t>(value.low());
  }
  return thrown;
}

ast::Throw AstBuilder::build(Grammar::FailureContext* c) {
  return failure(span(c), c->code, c->id, c->arguments);
}

ast::Phase AstBuilder::build(Grammar::PhaseContext* c) {
  return {.name = build(c->id), .guards = build_or_empty(c->conditions), .acts = build(c->body)};
}

ast::Acts AstBuilder::build(Grammar::ActsContext* c) { return build_all(c->items); }

ast::Act AstBuilder::build(Grammar::ActContext* c) { return {.span = span(c), .node = action(c)}; }

decltype(ast::Act::node) AstBuilder::action(Grammar::ActContext* c) {
  switch (c->start->getType()) {
    case Grammar::LET: return build(c->binding());
    case Grammar::THROW: return build(c->failure());
    case Grammar::EMIT: return ast::Emit{.event = build(c->id), .arguments = build(c->actuals(0))};
    case Grammar::CALL:
      return ast::CallAct{.route = build(c->id), .arguments = build(c->actuals(0))};
    case Grammar::RETURN: return ast::Return{build(c->actuals(0))};
    case Grammar::RESCUE: return ast::Rescue{};
    case Grammar::IF:
      return ast::IfAct{.condition = build(c->expr()),
                        .then = build(c->body),
                        .otherwise = build_or_empty(c->otherwise)};
    case Grammar::FOR:
      return ast::ForAct{
          .pattern = build(c->pattern()), .source = build(c->span()), .body = build(c->body)};
    case Grammar::DEPLOY:
      return ast::Deploy{.entity = build(c->creation()->id),
                         .arguments = build_or_empty(c->creation()->actuals()),
                         .extras = build_or_empty(c->creation()->extras())};
    case Grammar::VAR: {
      ast::Send captured = send(c->callee, c->actuals(0), c->target());
      captured.capture = build(c->id);
      return captured;
    }
    default: break;
  }
  if (auto* const plain = c->send()) return send(plain->id, plain->actuals(), plain->target());
  const ast::PlatformAct act{.space = build(c->id), .function = build(c->callee)};
  if (c->callback != nullptr && act.function.text != "updateCode") {
    diagnostics_.error("V71", span(c->callback), "only `gosh::updateCode` takes a callback");
  }
  return act;
}

ast::Send AstBuilder::send(Grammar::NameContext* route, Grammar::ActualsContext* arguments,
                           Grammar::TargetContext* target) {
  return {.route = build_optional(route),
          .arguments = build_or_empty(arguments),
          .destination = build(target->expr()),
          .extras = build_or_empty(target->extras())};
}

ast::Extras AstBuilder::build(Grammar::ExtrasContext* c) {
  if (c->fields() == nullptr) return {.bare = build(c->expr())};
  return {.options = build_all(c->fields()->items)};
}

}  // namespace cambrian::syntax
