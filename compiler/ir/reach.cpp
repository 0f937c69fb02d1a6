#include "ir/reach.h"

#include "ir/walk.h"

namespace cambrian::ir {
namespace {

class ReachFinder {
 public:
  explicit ReachFinder(const Module& ir) : ir_(ir) {}

  Reach run(const Case& test) {
    reach_.roots = roots_of(test);
    for (const Step* const step : all_steps(test)) {
      const auto* const call = step->as<Call>();
      if (call != nullptr) call->route ? enter(*call->route, call->destination) : add(call->entity);
    }
    // A route answers only if its entity is deployed, which another route may do.
    for (std::size_t next = 0, known = 0;; known = reach_.routes.size()) {
      for (; next < reach_.roots.size(); ++next) scan(reach_.roots[next]);
      dispatch();
      if (next == reach_.roots.size() && known == reach_.routes.size()) return std::move(reach_);
    }
  }

 private:
  void enter(RouteId route, ExprId target) {
    ir_.is_instance(target) ? add(route) : static_cast<void>(sent_.insert(route));
  }

  void add(EntityId entity) {
    if (!reach_.entities.insert(entity).second) return;
    for (const MemberId member : ir_[entity].members) {
      if (const std::optional<ExprId> initial = ir_[member].initial) {
        reach_.roots.push_back(*initial);
      }
    }
    if (const std::optional<RouteId> init = ir_[entity].init) add(*init);
  }

  void add(RouteId route) {
    if (!reach_.routes.insert(route).second) return;
    append(reach_.roots, roots_of(ir_[route].body));
    walk(ir_[route].body, [&](const Stmt& stmt) {
      if (const auto* const invoke = stmt.as<Invoke>()) add(invoke->route);
      if (const auto* const send = stmt.as<Send>()) sent_.insert(send->route);
      if (const auto* const transfer = stmt.as<Transfer>()) transfers_.push_back(transfer);
      if (const auto* const deploy = stmt.as<Deploy>()) add(deploy->entity);
    });
  }

  void scan(ExprId root) {
    walk(ir_, root, [&](const Expr& expr) {
      if (const auto* const query = expr.as<Query>()) enter(query->route, expr.operands[0]);
      const auto* const apply = expr.as<Apply>();
      if (apply != nullptr && reach_.functions.insert(apply->function).second) {
        reach_.roots.push_back(ir_[apply->function].body);
      }
    });
  }

  void dispatch() {
    std::vector<RouteId> found;
    for (const RouteId route : sent_) {
      for (const Answer& answer : ir_[route].answers) {
        const std::optional<EntityId> owner = ir_[answer.route].owner;
        if (owner && reach_.entities.contains(*owner)) found.push_back(answer.route);
      }
    }
    for (const Transfer* const transfer : transfers_) {
      for (const EntityId entity : reach_.entities) {
        append(found, transfer_targets(ir_, entity, *transfer));
      }
    }
    for (const RouteId route : found) add(route);
  }

  const Module& ir_;
  Reach reach_;
  Set<RouteId> sent_;
  std::vector<const Transfer*> transfers_;
};

}  // namespace

std::vector<RouteId> transfer_targets(const Module& ir, EntityId entity, const Transfer& transfer) {
  const Entity& target = ir[entity];
  const bool has_data = !ir[transfer.data].is_zero();
  std::vector<RouteId> routes;
  if (target.receive) routes.push_back(*target.receive);
  if (target.fallback && (has_data || !target.receive)) routes.push_back(*target.fallback);
  if (has_data) {
    append(routes, target.routes);
    append(routes, target.getters);
  }
  return routes;
}

Reach reach_of(const Module& ir, const Case& test) { return ReachFinder(ir).run(test); }

}  // namespace cambrian::ir
