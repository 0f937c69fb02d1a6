#include "lower/routes.h"

#include "ir/walk.h"
#include "lower/commit.h"
#include "lower/old_state.h"

namespace cambrian::lower {
namespace {

using ir::ExprId;

/// For each transform, whether a later one needs the old value of its member.
std::vector<bool> must_wait(const ir::Module& ir,
                            const std::vector<checked::Transform>& transforms) {
  Map<ir::LocalId, Set<ir::MemberId>> reads;
  Map<ir::MemberId, std::size_t> last_reader;
  for (std::size_t i = 0; i < transforms.size() && transforms.size() > 1; ++i) {
    Set<ir::MemberId> members = members_read(ir, transforms[i].value);
    // A new value with parts is a view, which still reads what its transform read.
    for (const ir::LocalId local : ir::free_locals(ir, transforms[i].value)) {
      const auto next = reads.find(local);
      if (next != reads.end() && has_parts(ir[ir[local].type])) {
        members.insert(next->second.begin(), next->second.end());
      }
    }
    for (const ir::MemberId member : members) last_reader[member] = i;
    reads[transforms[i].next] = std::move(members);
  }
  std::vector<bool> waits(transforms.size());
  for (std::size_t i = 0; i < waits.size(); ++i) waits[i] = last_reader[transforms[i].member] > i;
  return waits;
}

Set<ir::MemberId> transformed_in(const checked::Phase& phase) {
  Set<ir::MemberId> members;
  for (const checked::Transform& transform : phase.transforms) members.insert(transform.member);
  return members;
}

class RouteLowerer {
 public:
  RouteLowerer(ir::Module& ir, checked::Route& route) : ir_(ir), route_(route), views_(ir) {}

  ir::Block run() {
    ir::Block body;
    bool is_fresh = ir_[route_.id].role == ir::Route::Role::init;
    const auto end = route_.phases.end();
    for (auto phase = route_.phases.begin(); phase != end && !ir::always_exits(body); ++phase) {
      stores_follow_ =
          std::any_of(phase + 1, end,
                      [](const checked::Phase& later) { return !later.transforms.empty(); }) ||
          std::any_of(phase, end,
                      [](const checked::Phase& later) { return any_hands_over(later.actions); });
      append(body, statements(std::move(phase->guards)));
      ir::Block actions = statements(std::move(phase->actions));
      keep_old_state(ir_, transformed_in(*phase), false, actions, body);
      commit(phase->transforms, is_fresh, body);
      append(body, actions);
      is_fresh = false;
    }
    return body;
  }

 private:
  /// Every transform sees the state as it was before the phase.
  void commit(const std::vector<checked::Transform>& transforms, bool is_fresh, ir::Block& out) {
    const std::vector<bool> waits = must_wait(ir_, transforms);
    ir::Block stores;
    for (std::size_t i = 0; i < transforms.size(); ++i) {
      const auto [member, value, next, span] = transforms[i];
      Commit commit(ir_, views_, member, span, is_fresh && !ir_[member].initial);
      if (waits[i]) {
        views_.define(next, commit.deferred(value, out, stores));
      } else {
        commit.at_once(value, out);
        views_.define(next, commit.stored());
      }
    }
    append(out, stores);
  }

  ir::Block statements(ir::Block block) {
    ir::Block out;
    for (ir::Stmt& stmt : block) {
      Prelude prelude;
      const auto* const bound = stmt.as<ir::Bind>();
      // A view of a member would go stale at the next store, so then the `let` takes a copy.
      if (bound != nullptr && has_parts(ir_[ir_[bound->local].type]) && !stores_follow_) {
        views_.define(bound->local, views_.view(bound->value, prelude, ir_[bound->local].name));
        prelude.flush(out, stmt.span);
        continue;
      }
      if (auto* const loop = std::get_if<ir::Loop>(&stmt.node)) {
        loop->source = views_.source(loop->source, prelude, any_hands_over(loop->body));
        prelude.flush(out, stmt.span);
      } else {
        ir::for_each_operand(stmt, [&](ExprId& id) { id = views_.value(id); });
      }
      for (ir::Block* const inner : ir::blocks_in(stmt)) *inner = statements(std::move(*inner));
      out.push_back(std::move(stmt));
      if (ir::always_exits(out.back())) break;
    }
    return out;
  }

  ir::Module& ir_;
  checked::Route& route_;
  Views views_;
  bool stores_follow_ = false;
};

/// Drops what follows an exit, and gives each loop over a collection a copy of it.
ir::Block plainly(ir::Module& ir, ir::Block block) {
  ir::Block out;
  for (ir::Stmt& stmt : block) {
    if (auto* const loop = std::get_if<ir::Loop>(&stmt.node);
        loop != nullptr && !ir[loop->source].is(ir::Op::range)) {
      const ir::Bind copy = ir.bind("source", loop->source);
      out.push_back({.node = copy, .span = stmt.span});
      loop->source = ir.read(copy.local);
    }
    for (ir::Block* const inner : ir::blocks_in(stmt)) *inner = plainly(ir, std::move(*inner));
    out.push_back(std::move(stmt));
    if (ir::always_exits(out.back())) break;
  }
  return out;
}

}  // namespace

ir::Block lower_route(ir::Module& ir, checked::Route& route) {
  return RouteLowerer(ir, route).run();
}

ir::Block lower_route_by_value(ir::Module& ir, checked::Route& route) {
  ir::Block body;
  for (checked::Phase& phase : route.phases) {
    append(body, phase.guards);
    keep_old_state(ir, transformed_in(phase), true, phase.actions, body);
    for (const checked::Transform& transform : phase.transforms) {
      body.push_back({.node = ir::Bind{.local = transform.next, .value = transform.value}});
    }
    for (const checked::Transform& transform : phase.transforms) {
      body.push_back({.node = ir::Write{.place = {.member = transform.member},
                                        .value = ir.read(transform.next)}});
    }
    append(body, phase.actions);
  }
  return plainly(ir, std::move(body));
}

}  // namespace cambrian::lower
