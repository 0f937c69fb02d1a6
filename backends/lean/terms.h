#pragma once

#include "lean/model.h"
#include "lean/term.h"

namespace cambrian::lean {

/// Writes the expressions of one definition, and names its locals.
class Terms {
 public:
  explicit Terms(Model& model) : model_(model), ir_(model.ir), scope_(&model.names.globals()) {}

  /// Where the code finds what it reads.
  struct Surroundings {
    std::string state;    ///< It has the members of the running instance.
    std::string context;  ///< It has the field `chain`: a `Ctx`, a `Frame` or a `World`.
    std::string ctx;      ///< What a macro gets as its `Ctx`.
  };
  void enter(Surroundings surroundings) { in_ = std::move(surroundings); }

  std::string claim(const std::string& wish) { return lean::claim(scope_, wish); }
  std::string declare(ir::LocalId local) { return alias(local, claim(ir_[local].name)); }
  std::string alias(ir::LocalId local, std::string text) {
    return locals_[local] = std::move(text);
  }
  [[nodiscard]] TermList names_of(const std::vector<ir::LocalId>& locals) const;
  /// Declares the locals, as ` (a : U8) (b : Bool)`.
  std::string binders(const std::vector<ir::LocalId>& locals);
  /// Gives an expression a line of its own, so that it can be used twice until `forget`.
  void hold(Writer& out, ir::ExprId id);
  void forget() { held_.clear(); }

  Term value(ir::ExprId id);
  TermList values(const ir::Exprs& ids);
  Term prop(ir::ExprId id);
  /// Like `value`, with a type even if it is a numeral.
  Term typed(ir::ExprId id);
  /// A `let` line of a `do` block. More follows an inline one on the same line.
  std::string binding(ir::LocalId local, ir::ExprId id, bool is_inline = false);
  /// The lines of a function's body, which is a `do` block if it may fail.
  void write_result(Writer& out, ir::ExprId id, bool in_do_block);

  /// What a loop goes through: a `List` or, only if `may_fail`, a `Range`.
  struct Source {
    Term items;
    std::string binder;  ///< Of one item. The locals of the round are parts of that.
    bool is_range = false;
  };
  Source source(ir::ExprId id, const ir::Round& round, const ir::Exprs& body, bool may_fail);

  /// The arguments of a log or an error, as a `List Datum`.
  Term data(const ir::Exprs& ids);
  Term revert(const ir::Failure& failure);
  Term log(const ir::Emit& log);

 private:
  Term term(ir::ExprId id);
  /// The expression as a computation of its own.
  Term action(ir::ExprId id);
  Term on(const ir::Literal& n, const ir::Expr& e);
  static Term on(const ir::Text& n, const ir::Expr& e);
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
  Term on(const ir::Construct& n, const ir::Expr& e);
  Term on(const ir::Project& n, const ir::Expr& e);
  Term on(const ir::Update& n, const ir::Expr& e);
  Term on(const ir::HasVariant& n, const ir::Expr& e);
  Term on(const ir::Fold& n, const ir::Expr& e);

  // These are in primitives.cpp.
  /// The operands, of which the first has a type.
  TermList operands(const ir::Expr& e);
  Term call(const std::string& function, const ir::Expr& e);
  Term on_number(std::string_view name, const ir::Expr& e);
  Term infix(std::string_view symbol, const ir::Expr& e);
  Term shift(std::string_view symbol, const ir::Expr& e);
  Term comparison(std::string_view symbol, const ir::Expr& e);
  Term logical(const ir::Expr& e);
  Term conversion(const ir::Expr& e);
  Term on_map(std::string_view name, const ir::Expr& e);
  Term map_only(const ir::Expr& e);
  Term joined(const ir::Expr& e);

  Model& model_;
  const ir::Module& ir_;
  NameScope scope_;
  Map<ir::LocalId, std::string> locals_;
  Map<ir::ExprId, std::string> held_;
  Surroundings in_;
};

}  // namespace cambrian::lean
