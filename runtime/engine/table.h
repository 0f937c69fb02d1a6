#pragma once

#include <cstdint>
#include <vector>

#include "support/word.h"

namespace cambrian::engine {

/// The entries of one map, in order. It keeps its memory when it is cleared, for the next case.
class Table {
 public:
  struct Entry {
    Word key;
    Word value;
  };

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  Word& value_at(std::size_t position) { return entries_[position].value; }

  /// The position of a key, or `size()` if it is absent.
  [[nodiscard]] std::size_t find(const Word& key) const {
    if (!index_.empty()) return find_indexed(key);
    std::size_t position = 0;
    while (position < entries_.size() && entries_[position].key != key) ++position;
    return position;
  }

  /// The key must be absent.
  void push(const Word& key, const Word& value) {
    entries_.push_back({.key = key, .value = value});
    if (entries_.size() > kLargestUnindexed || !index_.empty()) index_last();
  }

  void pop();
  void swap_with_last(std::size_t position);

  void clear() {
    entries_.clear();
    index_.clear();
  }

 private:
  /// Up to here, a scan is quicker than hashing.
  static constexpr std::size_t kLargestUnindexed = 12;

  [[nodiscard]] std::size_t home_of(const Word& key) const;
  [[nodiscard]] std::size_t bucket_of(const Word& key) const;
  [[nodiscard]] std::size_t find_indexed(const Word& key) const;
  void index_last();

  std::vector<Entry> entries_;
  /// Open addressing with linear probing. A bucket holds a position plus one, or zero.
  std::vector<std::uint32_t> index_;
};

}  // namespace cambrian::engine
