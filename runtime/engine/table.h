#pragma once

#include <cstdint>
#include <vector>

#include "engine/limbs.h"

namespace cambrian::engine {

/// The entries of one map or `Vec`, in order. It keeps its memory when it is cleared.
class Table {
 public:
  struct Entry {
    Word key;
    Word value;
  };

  struct Edit {
    /// In a removal the last entry takes the position, and an insertion is the reverse.
    enum class Kind : std::uint8_t { set, insert, remove };

    Kind kind = Kind::set;
    std::uint32_t position = 0;
    Entry entry;
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  [[nodiscard]] bool has_keys() const { return has_keys_; }

  /// Makes the edit, and turns it into the one that undoes it.
  void apply(Edit& edit) {
    if (edit.kind == Edit::Kind::set) {
      std::swap(entries_[edit.position].value, edit.entry.value);
    } else {
      resize(edit);
    }
  }
  void set(std::size_t position, const Word& value) { copy_limbs(entries_[position].value, value); }

  /// Null if the key is absent.
  [[nodiscard]] const Entry* find(const Word& key) const {
    if (!index_.empty()) return find_indexed(key);
    for (const Entry& entry : entries_) {
      if (entry.key.low() == key.low() && entry.key == key) return &entry;
    }
    return nullptr;
  }
  [[nodiscard]] std::uint32_t position_of(const Entry& entry) const {
    return static_cast<std::uint32_t>(&entry - entries_.data());
  }

  /// The key must be absent.
  void push(const Word& key, const Word& value) {
    Entry& added = entries_.emplace_back();
    copy_limbs(added.key, key);
    copy_limbs(added.value, value);
    if (has_keys_ && (entries_.size() > kLargestUnindexed || !index_.empty())) index_last();
  }
  void pop();

  void clear(bool has_keys) {
    entries_.clear();
    index_.clear();
    has_keys_ = has_keys;
  }

 private:
  /// Up to here, a scan is quicker than hashing.
  static constexpr std::size_t kLargestUnindexed = 12;

  [[nodiscard]] std::size_t home_of(const Word& key) const;
  [[nodiscard]] std::size_t bucket_of(const Word& key) const;
  [[nodiscard]] const Entry* find_indexed(const Word& key) const;
  void index_last();
  void swap_with_last(std::size_t position);
  void resize(Edit& edit);

  std::vector<Entry> entries_;
  /// Open addressing with linear probing. A bucket holds a position plus one, or zero.
  std::vector<std::uint32_t> index_;
  bool has_keys_ = true;
};

}  // namespace cambrian::engine
