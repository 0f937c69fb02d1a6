#include "engine/world.h"

#include "ir/world.h"

namespace cambrian::engine {

void World::reset_balances() {
  const Handle balances = new_map();
  for (const Word& account : {ir::kTester, ir::kOrigin})
    tables_[balances].push(account, ir::kStartingBalance);
}

Handle World::copy(Handle map, std::size_t levels) {
  const Handle result = new_map();
  tables_[result] = tables_[map];
  entries_made_ += tables_[map].size();
  for (std::size_t i = 0; levels > 0 && i < tables_[result].size(); ++i) {
    const Handle inner = copy(tables_[result].value_at(i).low(), levels - 1);
    tables_[result].value_at(i) = inner;
  }
  return result;
}

void World::put(Handle map, const Word& key, const Word& value) {
  Table& held = tables_[map];
  const std::size_t position = held.find(key);
  if (position == held.size()) {
    if (is_journaling_) journal_.push_back({.kind = Change::Kind::added, .map = map});
    ++entries_made_;
    held.push(key, value);
    return;
  }
  if (is_journaling_) {
    journal_.push_back({.kind = Change::Kind::overwritten,
                        .map = map,
                        .position = position,
                        .old = held.entries()[position]});
  }
  held.value_at(position) = value;
}

void World::erase(Handle map, const Word& key) {
  Table& held = tables_[map];
  const std::size_t position = held.find(key);
  if (position == held.size()) return;
  if (is_journaling_) {
    journal_.push_back({.kind = Change::Kind::erased,
                        .map = map,
                        .position = position,
                        .old = held.entries()[position]});
  }
  held.swap_with_last(position);
  held.pop();
}

Handle World::open(std::size_t slot) {
  if (slots_[slot].low() == 0) store(slot, new_map());
  return slots_[slot].low();
}

Handle World::enter(Handle map, const Word& key) {
  Handle inner = get(map, key).low();
  if (inner == 0) {
    inner = new_map();
    put(map, key, inner);
  }
  return inner;
}

bool World::is_blank(Handle map, std::size_t levels, std::span<const Word> except) const {
  return std::ranges::all_of(tables_[map].entries(), [&](const Table::Entry& entry) {
    return contains(except, entry.key) ||
           (levels == 0 ? entry.value.is_zero() : is_blank(entry.value.low(), levels - 1, {}));
  });
}

bool World::pay(const Word& payer, const Word& receiver, const Word& amount) {
  const Checked left = checked_subtract({}, balance(payer), amount);
  if (left.panic != Panic::none) return false;
  set_balance(payer, left.value);
  const Checked raised = checked_add({}, balance(receiver), amount);
  set_balance(receiver, raised.value);
  return raised.panic == Panic::none;
}

void World::undo() {
  is_journaling_ = false;
  for (; !journal_.empty(); journal_.pop_back()) {
    const Change& change = journal_.back();
    Table& held = tables_[change.map];
    switch (change.kind) {
      case Change::Kind::slot: slots_[change.position] = change.old.value; break;
      case Change::Kind::overwritten: held.value_at(change.position) = change.old.value; break;
      case Change::Kind::added: held.pop(); break;
      case Change::Kind::erased:
        held.push(change.old.key, change.old.value);
        held.swap_with_last(change.position);
        break;
    }
  }
}

ir::Value World::value_of(const ir::Module& ir, ir::TypeId type, const Word& word) const {
  if (!ir.is_map(type)) return {.word = word};
  ir::Value map;
  for (const Table::Entry& entry : tables_[word.low()].entries()) {
    map.keys.push_back(entry.key);
    map.values.push_back(value_of(ir, ir[type].value, entry.value));
  }
  return map;
}

}  // namespace cambrian::engine
