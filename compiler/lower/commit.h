#pragma once

#include "lower/views.h"

namespace cambrian::lower {

/// Turns the result of one transform into stores, which touch only the parts that change.
class Commit {
 public:
  /// `is_default` says that the member is known to hold the default of its type.
  Commit(ir::Module& ir, Views& views, ir::MemberId member, Span span, bool is_default);

  /// Stores while evaluating, for a member whose old value nothing later needs.
  void at_once(ir::ExprId result, ir::Block& out);
  /// Evaluates into `out`, and leaves in `stores` statements that read no state.
  const View* deferred(ir::ExprId result, ir::Block& out, ir::Block& stores);

  [[nodiscard]] const View* stored() const { return stored_; }

 private:
  void store(ir::ExprId result, ir::Block& out);
  void loop(const ir::Fold& fold, const ir::Exprs& operands, ir::Block& out);
  bool can_hold(ir::LocalId local, ir::ExprId rest);
  void note_stores();
  void plan(const View* view, const View* current, const ir::Place& place, ir::Block& stores);
  void plan_changes(const View* view, const View* current, const ir::Place& place,
                    ir::Block& stores);
  [[nodiscard]] bool builds_on(const View* view, const View* original) const;
  void plan_entry(const View* view, const View* current, ir::Place place, ir::Block& stores);
  void add_if(ir::ExprId condition, ir::Block then, ir::Block otherwise, ir::Block& out);

  ir::Module& ir_;
  Views& views_;
  ir::MemberId member_;
  Span span_;
  bool is_default_;
  const View* stored_;
  Prelude prelude_;
};

}  // namespace cambrian::lower
