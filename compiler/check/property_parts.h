#pragma once

#include "check/attributes.h"
#include "check/expressions.h"

/// The parts of a test, a property or an invariant that are checked in files of their own.
namespace cambrian::check {

/// What the clauses and steps of one declaration share.
struct TestContext {
  TestContext(Context& context, ir::EntityId entity, bool is_top_level_test);

  Context& c;
  ir::EntityId subject;
  bool is_test;  ///< A top-level `test`, which has no inputs.
  ExprChecker checker;
  std::vector<ir::LocalId> parameters;
  /// The parameters, and the `let`s that read nothing else.
  Set<ir::LocalId> input_only;
  bool calls_init = false;

  [[nodiscard]] bool is_input_only(ExprId id) const;
  /// Reports `code` and returns null if the entity has no such member.
  const ir::MemberId* find_member(ir::EntityId entity, ast::Name name, Code code);
  /// Reports T11 and returns null if there is no such parameter.
  const ir::LocalId* find_parameter(ast::Name name);
  ir::LocalId new_instance(std::string_view name, ir::EntityId entity);
  /// A `let` step. An untyped constant needs no binding.
  std::optional<checked::Step> let(const ast::LetStep& step, Span span, Code if_repeated);
};

// settings.cpp

/// Where a list of pins stands.
struct PinRules {
  ir::EntityId entity;
  Code unknown_member;
  bool takes_stars;
  bool is_input_only;
};
void check_pins(TestContext& p, const ast::Settings& written, PinRules rules,
                checked::Start& start);
void check_ctx(TestContext& p, const ast::Settings& written, checked::Start& start);
checked::Start check_start(TestContext& p, const ast::Start& written);
/// The steps that a `msg { ... }` or `sys { ... }` stands for.
checked::Steps check_context_step(TestContext& p, const ast::ContextStep& step);

// setups.cpp

/// The steps with each `use` written out.
std::vector<const ast::Step*> expand_setups(Context& c, const std::vector<ast::Step>& steps,
                                            ir::EntityId subject);
void check_setups(Context& c);

// steps.cpp

void check_steps(TestContext& p, const ast::Property& syntax, checked::Property& property);
void warn_of_registry(Context& c, const ast::RegistryStep& step, Span span);

// expectations.cpp

/// The conditions that say that a part of the state or the result has its expected value.
checked::Steps check_equality(TestContext& p, const ast::Equality& equality);
checked::Steps check_state(TestContext& p, const ast::ExpectState& step);
ir::ExpectEffects check_effects(TestContext& p, const ast::ExpectEffects& step);

// instances.cpp

checked::Instance check_instance(TestContext& p, const checked::Property& property,
                                 const ast::Instance& syntax, std::size_t number);

/// A declaration with `instantiates`, and its own tag.
struct Link {
  const ast::Property* syntax;
  std::optional<std::string> tag;
};
checked::Instance check_linked(TestContext& target, const checked::Property& property,
                               const Link& link);

// ranges.cpp

/// `later` holds the parameters that this range and those after it are for. Without it, the range
/// is an action's, and may read anything. Empty after an error.
std::optional<checked::Range> check_range(TestContext& p, ir::LocalId parameter,
                                          const ast::Interval& interval,
                                          const Set<ir::LocalId>* later);

// properties.cpp

void check_property(Context& c, const ast::Property& syntax, ir::EntityId subject,
                    const std::optional<std::string>& tag, const std::vector<Link>& links);

/// Gathers the inputs that Foundry cannot draw as they are, for one warning at each place.
class Approximations {
 public:
  explicit Approximations(Context& c) : c_(c) {}

  void note(const std::string& name, TypeId type, Span span);
  void report();

 private:
  struct Use {
    Span span;
    std::vector<std::string> names;
  };

  Context& c_;
  Map<std::uint32_t, Use> uses_;
};

// invariants.cpp

void check_invariant(Context& c, const ast::Invariant& syntax);
/// The conditions of the subject's invariant of this title, on the current state.
ir::Exprs check_assumed_invariant(TestContext& p, ast::Name title);

// links.cpp

/// The invariant as it runs: with `instantiates`, its target with the copy's clauses. Empty after
/// an error.
std::optional<ast::Invariant> resolve_invariant(Context& c, const ast::Invariant& syntax);

}  // namespace cambrian::check
