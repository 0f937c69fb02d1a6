#pragma once

#include <string>

#include "lean/names.h"
#include "support/writer.h"

namespace cambrian::lean {

/// A Lean term. A checked operation stands in it as `(← ...)`, which the enclosing `do` block runs
/// first, from left to right.
struct Term {
  enum class Shape : std::uint8_t { atom, application, relation, compound };

  std::string text;
  Shape shape = Shape::atom;
  bool is_prop = false;     ///< A proposition, where the core has a `bool`.
  bool is_numeral = false;  ///< Only its context gives it a type.
  std::string action;       ///< If the term is `(← action)`.

  /// The text, in parentheses if it is looser than `limit`.
  [[nodiscard]] std::string within(Shape limit) const {
    return shape <= limit ? text : fmt::format("({})", text);
  }
  [[nodiscard]] std::string argument() const { return within(Shape::atom); }
};

/// Writes the expressions of one definition, and names its locals.
class Terms {
 public:
  Terms(const ir::Module& ir, const Names& names)
      : ir_(ir), names_(names), scope_(&names.globals()) {}

  std::string claim(const std::string& wish) { return lean::claim(scope_, wish); }
  const std::string& declare(ir::LocalId local);
  [[nodiscard]] const std::string& name_of(ir::LocalId local) const { return locals_.at(local); }
  /// ` (a : U8) (b : Bool)`
  std::string binders(const std::vector<ir::LocalId>& locals, std::string_view prefix = "");
  /// Says what holds the members, and what has the fields `self` and `chain`.
  void enter(std::string state, std::string context);

  [[nodiscard]] Term literal(ir::TypeId id, const Word& word) const;
  Term value(ir::ExprId id);
  Term prop(ir::ExprId id);
  /// Like `value`, with a type even if it is a numeral.
  Term typed(ir::ExprId id);
  /// `name a b`
  Term applied(std::string name, const ir::Exprs& arguments);
  /// `[word a, word b]`
  std::string words(const ir::Exprs& ids);
  /// A `let` line of a `do` block. More follows an inline one on the same line.
  std::string binding(ir::LocalId local, ir::ExprId id, bool is_inline = false);
  /// The lines of a function's body, which is a `do` block if it may fail.
  void write_result(Writer& out, ir::ExprId id, bool in_do_block);

 private:
  Term term(ir::ExprId id);
  /// The expression as a computation of its own.
  Term action(ir::ExprId id);
  [[nodiscard]] Term on(const ir::Literal& n, const ir::Expr& e) const;
  Term on(const ir::LocalRef& n, const ir::Expr& e);
  Term on(const ir::ConstantRef& n, const ir::Expr& e);
  Term on(const ir::MemberRef& n, const ir::Expr& e);
  Term on(const ir::ContextRef& n, const ir::Expr& e);
  Term on(const ir::Primitive& n, const ir::Expr& e);
  Term on(const ir::Branch& n, const ir::Expr& e);
  Term on(const ir::Let& n, const ir::Expr& e);
  Term on(const ir::Apply& n, const ir::Expr& e);
  Term on(const ir::Query& n, const ir::Expr& e);
  Term on(const ir::AddressOf& n, const ir::Expr& e);
  Term binary(ir::Op op, const ir::Expr& e);
  Term logical(ir::Op op, const ir::Expr& e);
  Term conversion(const ir::Expr& e);
  Term map_operation(ir::Op op, const ir::Expr& e);

  const ir::Module& ir_;
  const Names& names_;
  NameScope scope_;
  Map<ir::LocalId, std::string> locals_;
  std::string state_;
  std::string context_;
};

/// Revert data as a term of type `Revert`.
std::string revert_term(const ir::Module& ir, Terms& terms, const ir::Failure& failure);
/// A term of type `Log`.
std::string log_term(const ir::Module& ir, Terms& terms, const ir::Emit& log);

}  // namespace cambrian::lean
