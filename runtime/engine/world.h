#pragma once

#include <vector>

#include "engine/collections.h"
#include "ir/types.h"

namespace cambrian::engine {

struct Instance {
  Word address;
  ir::EntityId entity{};
  std::uint32_t base = 0;  ///< Its first slot.
  bool has_code = false;
};

/// Everything that a case can change: the instances, their members and the balances. A slot holds
/// a word or a handle, so to undo a call is to restore the slots that it wrote.
class World {
 public:
  struct State {
    std::vector<Word> slots;
    std::vector<Instance> instances;
  };

  explicit World(Collections& collections);

  void reset() {
    state_.slots.resize(kBalances + 1);
    state_.slots[kBalances] = starting_balances_;
    state_.instances.clear();
    positions_.clear(true);
    is_journaling_ = false;
  }
  [[nodiscard]] const State& state() const { return state_; }
  /// The state must be an earlier one of the same trace.
  void restore(const State& state) {
    state_.slots = state.slots;
    keep_instances(state.instances.size());
  }

  [[nodiscard]] const Word& load(std::size_t slot) const { return state_.slots[slot]; }
  void store(std::size_t slot, const Word& value) {
    if (is_journaling_) {
      auto& [changed, old] = journal_.emplace_back();
      changed = slot;
      copy_limbs(old, state_.slots[slot]);
    }
    copy_limbs(state_.slots[slot], value);
  }

  /// Null if there is none.
  Instance* find(const Word& address) {
    const Table::Entry* const found = positions_.find(address);
    return found != nullptr ? &state_.instances[positions_.position_of(*found)] : nullptr;
  }
  /// The address must be free. Returns the base of the slots, which hold defaults.
  std::uint32_t create(const Word& address, ir::EntityId entity, std::size_t slot_count) {
    const auto base = static_cast<std::uint32_t>(state_.slots.size());
    for (std::size_t i = 0; i < slot_count; ++i) state_.slots.emplace_back();
    state_.instances.push_back({.address = address, .entity = entity, .base = base});
    positions_.push(address, 0);
    return base;
  }

  [[nodiscard]] Word balance(const Word& account) const;
  void set_balance(const Word& account, const Word& amount);
  /// False if the payer is short or the receiver's balance would overflow.
  bool pay(const Word& payer, const Word& receiver, const Word& amount);

  void start_journal() {
    journal_.clear();
    instances_before_ = positions_.size();
    is_journaling_ = true;
  }
  void stop_journal() { is_journaling_ = false; }
  /// Undoes what has changed since the journal was started, and stops it.
  void undo();

 private:
  /// The slot of the map of balances.
  static constexpr std::size_t kBalances = 0;

  void keep_instances(std::size_t count);

  Collections& collections_;
  Handle starting_balances_ = 0;
  State state_;
  Table positions_;  ///< The addresses of the instances, in their order.
  bool is_journaling_ = false;
  std::vector<std::pair<std::size_t, Word>> journal_;
  std::size_t instances_before_ = 0;
};

}  // namespace cambrian::engine
