#include "engine/world.h"

#include "ir/world.h"

namespace cambrian::engine {

World::World(Collections& collections) : collections_(collections) {
  const auto [balances, table] = collections.create(true);
  for (const Word& account : {ir::kTester, ir::kOrigin}) table.push(account, ir::kStartingBalance);
  starting_balances_ = balances;
  collections.freeze();
  reset();
}

Word World::balance(const Word& account) const {
  return collections_.get(load(kBalances).low(), account);
}

void World::set_balance(const Word& account, const Word& amount) {
  store(kBalances, collections_.put(load(kBalances).low(), account, amount));
}

bool World::pay(const Word& payer, const Word& receiver, const Word& amount) {
  if (amount.is_zero()) return true;
  const Checked left = checked_subtract({}, balance(payer), amount);
  if (left.panic != Panic::none) return false;
  set_balance(payer, left.value);
  const Checked raised = checked_add({}, balance(receiver), amount);
  set_balance(receiver, raised.value);
  return raised.panic == Panic::none;
}

void World::keep_instances(std::size_t count) {
  for (; positions_.size() > count; positions_.pop()) {
    state_.slots.resize(std::min<std::size_t>(state_.slots.size(), state_.instances.back().base));
    state_.instances.pop_back();
  }
}

void World::undo() {
  is_journaling_ = false;
  for (; !journal_.empty(); journal_.pop_back()) {
    state_.slots[journal_.back().first] = journal_.back().second;
  }
  keep_instances(instances_before_);
}

}  // namespace cambrian::engine
