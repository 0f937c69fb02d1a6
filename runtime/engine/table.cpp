#include "engine/table.h"

#include <bit>
#include <string_view>

#include "support/containers.h"

namespace cambrian::engine {

std::size_t Table::home_of(const Word& key) const {
  const std::string_view bytes{reinterpret_cast<const char*>(key.limbs.data()), sizeof key.limbs};
  return ankerl::unordered_dense::hash<std::string_view>{}(bytes) & (index_.size() - 1);
}

/// The bucket that holds the key, or the empty one where it would go.
std::size_t Table::bucket_of(const Word& key) const {
  std::size_t bucket = home_of(key);
  while (index_[bucket] != 0 && entries_[index_[bucket] - 1].key != key)
    bucket = (bucket + 1) & (index_.size() - 1);
  return bucket;
}

const Table::Entry* Table::find_indexed(const Word& key) const {
  const std::uint32_t found = index_[bucket_of(key)];
  return found == 0 ? nullptr : &entries_[found - 1];
}

void Table::index_last() {
  std::size_t first = entries_.size() - 1;
  if (entries_.size() * 2 > index_.size()) {
    index_.assign(std::bit_ceil(entries_.size() * 4), 0);
    first = 0;
  }
  for (std::size_t i = first; i < entries_.size(); ++i)
    index_[bucket_of(entries_[i].key)] = static_cast<std::uint32_t>(i + 1);
}

void Table::pop() {
  if (!index_.empty()) {
    // Later buckets of the same run move back, so that no search stops early at the hole.
    const std::size_t mask = index_.size() - 1;
    std::size_t hole = bucket_of(entries_.back().key);
    for (std::size_t next = (hole + 1) & mask; index_[next] != 0; next = (next + 1) & mask) {
      const std::size_t home = home_of(entries_[index_[next] - 1].key);
      if (((next - home) & mask) < ((next - hole) & mask)) continue;
      index_[hole] = index_[next];
      hole = next;
    }
    index_[hole] = 0;
  }
  entries_.pop_back();
}

void Table::swap_with_last(std::size_t position) {
  if (!index_.empty())
    std::swap(index_[bucket_of(entries_[position].key)], index_[bucket_of(entries_.back().key)]);
  std::swap(entries_[position], entries_.back());
}

void Table::resize(Edit& edit) {
  const bool inserts = edit.kind == Edit::Kind::insert;
  if (inserts) push(edit.entry.key, edit.entry.value);
  if (edit.position + 1 < size()) swap_with_last(edit.position);
  if (!inserts) {
    edit.entry = entries_.back();
    pop();
  }
  edit.kind = inserts ? Edit::Kind::remove : Edit::Kind::insert;
}

}  // namespace cambrian::engine
