#pragma once

#include "lower/map_views.h"

namespace cambrian::lower {

/// The members that an expression reads, itself or through macros.
Set<ir::MemberId> members_read(const ir::Module& ir, ir::ExprId root);

/// Turns the result of one transform into stores, which touch only the entries that change.
class Commit {
 public:
  /// `is_empty` says that the member is known to be an empty map.
  Commit(ir::Module& ir, MapViews& views, ir::MemberId member, Span span, bool is_empty);

  /// Stores while evaluating, for a member whose old value nothing later needs.
  void at_once(ir::ExprId result, ir::Block& out);
  /// Evaluates into `out`, and leaves in `stores` statements that read no state.
  const View* deferred(ir::ExprId result, ir::Block& out, ir::Block& stores);

  [[nodiscard]] const View* stored() const { return stored_; }

 private:
  void flush(ir::Block& out);
  void store(ir::ExprId result, ir::Block& out);
  [[nodiscard]] bool can_hold(ir::LocalId local, ir::ExprId rest) const;
  void plan(const View* view, const View* current, const ir::Place& place, ir::Block& stores);
  void plan_entry(const View* view, const View* current, const ir::Place& place, ir::Block& stores);
  void add_if(ir::ExprId condition, ir::Block then, ir::Block otherwise, ir::Block& out);

  ir::Module& ir_;
  MapViews& views_;
  ir::MemberId member_;
  Span span_;
  bool is_empty_;
  const View* stored_;
  Prelude prelude_;
};

}  // namespace cambrian::lower
