#pragma once

#include <span>
#include <vector>

#include "engine/table.h"
#include "ir/value.h"

namespace cambrian::engine {

/// The handle of a map. Zero is the empty map, which never changes.
using Handle = std::uint64_t;

/// Everything that a case can change: the subject's members, maps and balances. Changes can be
/// journaled and undone. After the first few cases it allocates nothing.
class World {
 public:
  World(std::size_t slot_count, bool uses_balances)
      : slots_(slot_count), uses_balances_(uses_balances) {}

  /// Forgets every map, and restores the starting balances.
  void reset() {
    tables_used_ = 1;
    entries_made_ = 0;
    is_journaling_ = false;
    if (uses_balances_) reset_balances();
  }

  [[nodiscard]] const Word& load(std::size_t slot) const { return slots_[slot]; }
  void store(std::size_t slot, const Word& value) {
    if (is_journaling_)
      journal_.push_back(
          {.kind = Change::Kind::slot, .position = slot, .old = {.value = slots_[slot]}});
    slots_[slot] = value;
  }
  void clear_slots() { std::ranges::fill(slots_, Word{}); }

  Handle new_map() {
    if (tables_used_ == tables_.size()) tables_.emplace_back();
    tables_[tables_used_].clear();
    ++entries_made_;
    return tables_used_++;
  }
  /// A new map with the same entries, whose inner maps are new too down to `levels` below it.
  Handle copy(Handle map, std::size_t levels);
  [[nodiscard]] const Table& table(Handle map) const { return tables_[map]; }
  [[nodiscard]] Word get(Handle map, const Word& key) const {
    const Table& held = tables_[map];
    const std::size_t position = held.find(key);
    return position < held.size() ? held.entries()[position].value : Word{};
  }
  void put(Handle map, const Word& key, const Word& value);
  void erase(Handle map, const Word& key);
  /// The map in a slot, or under a key, made ready to be changed in place.
  Handle open(std::size_t slot);
  Handle enter(Handle map, const Word& key);
  /// Whether every key but these reads zero, `levels` maps further down.
  [[nodiscard]] bool is_blank(Handle map, std::size_t levels, std::span<const Word> except) const;
  /// Maps and entries made since the reset, as a measure of memory.
  [[nodiscard]] std::size_t entries_made() const { return entries_made_; }

  [[nodiscard]] Word balance(const Word& account) const { return get(kBalances, account); }
  void set_balance(const Word& account, const Word& amount) { put(kBalances, account, amount); }
  /// False if the payer is short or the receiver's balance would overflow.
  bool pay(const Word& payer, const Word& receiver, const Word& amount);

  void start_journal() {
    journal_.clear();
    is_journaling_ = true;
  }
  void stop_journal() { is_journaling_ = false; }
  /// Undoes what has changed since the journal was started, and stops it.
  void undo();

  [[nodiscard]] ir::Value value_of(const ir::Module& ir, ir::TypeId type, const Word& word) const;

 private:
  static constexpr Handle kBalances = 1;

  struct Change {
    enum class Kind : std::uint8_t { slot, overwritten, added, erased };

    Kind kind;
    Handle map = 0;
    std::size_t position = 0;
    Table::Entry old;
  };

  void reset_balances();

  std::vector<Word> slots_;
  bool uses_balances_;
  std::vector<Table> tables_{1};
  std::size_t tables_used_ = 1;
  std::size_t entries_made_ = 0;
  bool is_journaling_ = false;
  std::vector<Change> journal_;
};

}  // namespace cambrian::engine
