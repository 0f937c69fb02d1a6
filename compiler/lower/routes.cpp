#include "lower/routes.h"

#include "ir/walk.h"
#include "lower/commit.h"
#include "lower/inline.h"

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
    // The new value of a map is a view, which still reads what its transform read.
    for (const ir::LocalId local : ir::free_locals(ir, transforms[i].value)) {
      const auto next = reads.find(local);
      if (next != reads.end() && ir.is_map(ir[local].type))
        members.insert(next->second.begin(), next->second.end());
    }
    for (const ir::MemberId member : members) last_reader[member] = i;
    reads[transforms[i].next] = std::move(members);
  }
  std::vector<bool> waits(transforms.size());
  for (std::size_t i = 0; i < waits.size(); ++i) waits[i] = last_reader[transforms[i].member] > i;
  return waits;
}

class RouteLowerer {
 public:
  RouteLowerer(ir::Module& ir, checked::Route& route) : ir_(ir), route_(route), views_(ir) {}

  ir::Block run() {
    ir::Block body;
    const ir::Route& declared = ir_[route_.id];
    bool is_fresh = declared.owner && ir_[*declared.owner].init == route_.id;
    for (auto phase = route_.phases.begin();
         phase != route_.phases.end() && !ir::always_exits(body); ++phase) {
      stores_follow_ = std::any_of(phase + 1, route_.phases.end(), [](const checked::Phase& later) {
        return !later.transforms.empty();
      });
      append(body, statements(std::move(phase->guards)));
      commit(phase->transforms, is_fresh, body);
      append(body, statements(std::move(phase->actions)));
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
      const auto [member, value, next] = transforms[i];
      Commit commit(ir_, views_, member, ir_[value].span, is_fresh && !ir_[member].initial);
      const ExprId result = inline_map_functions(ir_, value);
      if (waits[i]) {
        views_.define(next, commit.deferred(result, out, stores));
      } else {
        commit.at_once(result, out);
        views_.define(next, commit.stored());
      }
    }
    append(out, stores);
  }

  ir::Block statements(ir::Block block) {
    ir::Block out;
    for (ir::Stmt& stmt : block) {
      const auto* const bound = stmt.as<ir::Bind>();
      // A view of a member would go stale at the next store, so then the `let` takes a copy.
      if (bound != nullptr && ir_.is_map(ir_[bound->local].type) && !stores_follow_) {
        Prelude prelude;
        const ExprId map = inline_map_functions(ir_, bound->value);
        views_.define(bound->local, views_.view(map, prelude, ir_[bound->local].name));
        for (const ir::Bind& part : prelude.bindings)
          out.push_back({.node = part, .span = stmt.span});
        continue;
      }
      ir::for_each_operand(stmt,
                           [&](ExprId& id) { id = views_.value(inline_map_functions(ir_, id)); });
      if (auto* const choice = std::get_if<ir::If>(&stmt.node)) {
        choice->then = statements(std::move(choice->then));
        choice->otherwise = statements(std::move(choice->otherwise));
      }
      out.push_back(std::move(stmt));
      if (ir::always_exits(out.back())) break;
    }
    return out;
  }

  ir::Module& ir_;
  checked::Route& route_;
  MapViews views_;
  bool stores_follow_ = false;
};

}  // namespace

ir::Block lower_route(ir::Module& ir, checked::Route& route) {
  return RouteLowerer(ir, route).run();
}

}  // namespace cambrian::lower
