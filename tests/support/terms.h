#pragma once

#include "testing/draft.h"

namespace cambrian::testing::generator {

/// Makes expressions that are valid at one place in a program. Each can stand as an operand.
class Terms {
 public:
  Terms(Draft& draft, const Sight& sight, Typeds variables, int depth)
      : draft_(&draft), sight_(sight), variables_(std::move(variables)), depth_(depth) {}

  /// Later variables are read more often, so naming one again favours it.
  [[nodiscard]] Terms with(const Typeds& more) const;
  [[nodiscard]] Terms at_depth(int depth) const;
  [[nodiscard]] const Sight& sight() const { return sight_; }

  /// An expression of exactly this type, wherever it stands.
  [[nodiscard]] Text typed(TypeRef type) const;
  /// One that needs a slot of this type: it may be untyped, or convert.
  [[nodiscard]] Text slot(TypeRef type) const;
  [[nodiscard]] Text slots(const TypeRefs& types) const;
  [[nodiscard]] Text condition() const { return typed(types().basic(Kind::boolean)); }
  /// A value like `base`, after some writes.
  [[nodiscard]] Text changed(const Typed& base) const;
  /// An integer below `limit`, which is at most 128, and above its negation.
  [[nodiscard]] Text small(TypeRef type, unsigned limit) const;
  /// A value of a type that the program has, and most likely of one that a variable has.
  [[nodiscard]] Typed anything(const std::function<bool(const Type&)>& test = nullptr) const;
  /// Something to loop over, with the type of its elements.
  [[nodiscard]] Typed source() const;
  /// A pattern that fits any value of the type. Its names are added to this scope.
  Text bind(TypeRef type);
  /// `let p = e;`, likewise.
  Text let();

 private:
  using Body = std::function<Text(const Terms&)>;

  [[nodiscard]] Dice& dice() const { return draft_->dice; }
  [[nodiscard]] Types& types() const { return draft_->types; }
  [[nodiscard]] Terms deeper() const { return at_depth(depth_ - 1); }
  [[nodiscard]] Text leaf(TypeRef type) const { return at_depth(0).typed(type); }

  // terms.cpp
  [[nodiscard]] Text variable_or_literal(TypeRef type) const;
  [[nodiscard]] Text part_of(const Typed& whole, TypeRef wanted, int steps) const;
  [[nodiscard]] Typed part(const Typed& whole, std::size_t index) const;
  [[nodiscard]] Text control(const Body& result) const;
  [[nodiscard]] Text match(const Typed& subject, const Body& result) const;
  [[nodiscard]] Text shadowed(const Typed& variable) const;
  [[nodiscard]] Text call(TypeRef result) const;
  [[nodiscard]] Text apply(const Function& function, const Texts& arguments) const;
  [[nodiscard]] Function define(const TypeRefs& parameters, TypeRef result, const Body& body) const;
  [[nodiscard]] Text particular(TypeRef type) const;

  // number_terms.cpp
  [[nodiscard]] Text integer(TypeRef type) const;
  [[nodiscard]] Text binary(TypeRef type, const Text& op) const;
  [[nodiscard]] Text divisor(TypeRef type) const;
  [[nodiscard]] Text math(TypeRef type) const;
  [[nodiscard]] Text converted(const Typed& number, TypeRef type) const;
  [[nodiscard]] Text unforeseen(const Typed& number) const;
  [[nodiscard]] Typed number_in(const Typed& value) const;
  [[nodiscard]] Text hash() const;
  [[nodiscard]] Text context_number() const;
  [[nodiscard]] Text parsed(TypeRef type) const;

  // word_terms.cpp
  [[nodiscard]] Text boolean() const;
  [[nodiscard]] Text comparison() const;
  [[nodiscard]] Text address() const;
  [[nodiscard]] Text signer() const;
  [[nodiscard]] Text account() const;
  [[nodiscard]] Text instance(TypeRef type) const;
  [[nodiscard]] Text fixed_bytes(TypeRef type) const;
  [[nodiscard]] Text string() const;
  [[nodiscard]] Text bytes() const;

  // collection_terms.cpp
  [[nodiscard]] Text vector(TypeRef type) const;
  [[nodiscard]] Text option(TypeRef type) const;
  [[nodiscard]] Text key(TypeRef type) const;
  [[nodiscard]] Text position() const;
  [[nodiscard]] Typed start_of_chain() const;
  [[nodiscard]] Text closure(TypeRef element, const Body& body) const;
  [[nodiscard]] Text mapped(TypeRef element) const;
  [[nodiscard]] Text fold(const Typed& initial, bool writes) const;
  [[nodiscard]] Text written(const Typed& base) const;
  [[nodiscard]] Text written_map(const Typed& map) const;
  [[nodiscard]] Text written_vector(const Typed& vector) const;
  [[nodiscard]] Text written_structure(const Typed& structure) const;
  [[nodiscard]] Text named(const Typed& value,
                           const std::function<Text(const Terms&, const Typed&)>& body) const;

  Draft* draft_;
  Sight sight_;
  Typeds variables_;
  int depth_;
};

/// Whether the text is one bare name.
bool is_name(const Text& text);

}  // namespace cambrian::testing::generator
