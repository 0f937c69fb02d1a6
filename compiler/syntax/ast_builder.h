#pragma once

#include <optional>
#include <vector>

#include "support/diagnostics.h"
#include "syntax/ast.h"
#include "syntax/recognizer.h"

namespace cambrian::syntax {

/// Turns parse trees into the AST, and reports the few errors of form that the grammar lets by.
class AstBuilder {
 public:
  AstBuilder(const Sources& sources, FileId file, ast::Program& program, Diagnostics& diagnostics)
      : sources_(sources), file_(file), program_(program), diagnostics_(diagnostics) {}

  void declaration(Grammar::DeclarationContext* c);

 private:
  using Node = decltype(ast::Expr::node);
  struct Operator {
    ast::BinaryOp op;
    int precedence;
    Span span;
  };

  template <class Context>
  auto build_all(const std::vector<Context*>& contexts) {
    return map_each(contexts, [this](Context* c) { return build(c); });
  }
  template <class Context>
  auto build_optional(Context* c) {
    return c == nullptr ? std::nullopt : std::optional{build(c)};
  }
  /// Null or empty where the part is absent.
  template <class Context>
  auto build_or_empty(Context* c) {
    return c == nullptr ? decltype(build(c)){} : build(c);
  }

  // build_expressions.cpp
  [[nodiscard]] Span span(const antlr4::Token* token) const { return span_of(file_, token); }
  [[nodiscard]] Span span(const antlr4::ParserRuleContext* c) const;
  [[nodiscard]] ast::Name word(const antlr4::Token* token) const;
  [[nodiscard]] ast::Name quoted(const antlr4::Token* token) const;
  Word number(const antlr4::Token* token);
  const ast::Expr* add(Span where, Node node);
  const ast::Expr* literal(const antlr4::Token* token);
  Operator binary_operator(const antlr4::ParserRuleContext* c);
  const ast::Expr* apply_precedence(const ast::Exprs& operands,
                                    const std::vector<Operator>& operators);
  const ast::Expr* with_suffix(const ast::Expr* base, Grammar::SuffixContext* c);
  ast::Name build(Grammar::NameContext* c);
  ast::Type build(Grammar::TypeContext* c);
  ast::Pattern build(Grammar::PatternContext* c);
  ast::Binding build(Grammar::ArmContext* c);
  ast::Binding build(Grammar::BindingContext* c);
  ast::Field build(Grammar::FieldContext* c);
  ast::Exprs build(Grammar::ActualsContext* c);
  const ast::Expr* build(Grammar::ValueContext* c);
  const ast::Expr* build(Grammar::ChoiceContext* c);
  const ast::Expr* build(Grammar::BlockContext* c);
  const ast::Expr* build(Grammar::SpanContext* c);
  const ast::Expr* build(Grammar::ExprContext* c);
  const ast::Expr* build(Grammar::OperandContext* c);
  const ast::Expr* build(Grammar::AtomContext* c);

  // build_declarations.cpp
  void add_data(Grammar::DataDeclContext* c, ast::DataDeclarations& data);
  void add_part(Grammar::EntityPartContext* c, ast::Entity& entity);
  ast::Throw failure(Span where, const antlr4::Token* code, Grammar::NameContext* error,
                     Grammar::ActualsContext* arguments);
  ast::Member member(Grammar::MemberContext* c, bool is_identity);
  ast::Send send(Grammar::NameContext* route, Grammar::ActualsContext* arguments,
                 Grammar::TargetContext* target);
  decltype(ast::Act::node) action(Grammar::ActContext* c);
  ast::Attribute build(Grammar::AttributeContext* c);
  ast::TypedName build(Grammar::TypedNameContext* c);
  ast::TypedName build(Grammar::EventFieldContext* c);
  std::vector<ast::TypedName> build(Grammar::FormalsContext* c);
  ast::Function build(Grammar::FunctionContext* c);
  ast::Constant build(Grammar::ConstantContext* c);
  ast::Alias build(Grammar::AliasContext* c);
  ast::Variant build(Grammar::VariantContext* c);
  ast::Route build(Grammar::SignatureContext* c);
  ast::Transform build(Grammar::TransformContext* c);
  ast::Route build(Grammar::RouteContext* c);
  ast::Origin build(Grammar::OriginContext* c);
  std::vector<ast::Guard> build(Grammar::GuardsContext* c);
  ast::Throw build(Grammar::FailureContext* c);
  ast::Phase build(Grammar::PhaseContext* c);
  ast::Acts build(Grammar::ActsContext* c);
  ast::Act build(Grammar::ActContext* c);
  ast::Extras build(Grammar::ExtrasContext* c);

  // build_tests.cpp
  using StepNode = decltype(ast::Step::node);
  void refuse_late(const std::vector<Grammar::ContextStepContext*>& steps);
  StepNode step(Grammar::StepContext* c);
  StepNode expectation(Grammar::OutcomeContext* c);
  StepNode return_expectation(Grammar::OutcomeContext* c);
  const ast::Expr* with_selectors(const ast::Expr* base,
                                  const std::vector<Grammar::SelectorContext*>& selectors);
  ast::Property build(Grammar::TestContext* c);
  ast::Property build(Grammar::PropertyContext* c);
  ast::Setup build(Grammar::SetupContext* c);
  void demand_word(Grammar::NameContext* c, std::string_view expected);
  ast::CallStep call_step(Grammar::StepContext* c);
  ast::Instance build(Grammar::TrialContext* c);
  ast::InstanceInput build(Grammar::TrialInputContext* c);
  ast::Start build(Grammar::OpeningContext* c);
  ast::Interval build(Grammar::IntervalContext* c);
  ast::Settings build(Grammar::SettingsContext* c);
  ast::Setting build(Grammar::SettingContext* c);
  const ast::Expr* build(Grammar::DatumContext* c);
  ast::Step build(Grammar::StepContext* c);
  ast::Equality build(Grammar::StateEntryContext* c);
  ast::Effect build(Grammar::EffectContext* c);

  // build_invariants.cpp
  ast::Invariant build(Grammar::InvariantContext* c);
  ast::Participant build(Grammar::ParticipantContext* c);
  void add_clause(Grammar::ClauseContext* c, ast::Invariant& invariant);

  const Sources& sources_;
  FileId file_;
  ast::Program& program_;
  Diagnostics& diagnostics_;
};

}  // namespace cambrian::syntax
