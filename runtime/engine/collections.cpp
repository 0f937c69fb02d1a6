#include "engine/collections.h"

#include <ranges>

namespace cambrian::engine {

Collections::Collections() {
  create(true);
  freeze();
}

void Collections::grow() {
  constexpr std::size_t kFewestVersions = 64;
  if (tables_used_ == tables_.size()) tables_.push_back(std::make_unique<Shared>());
  if (versions_used_ < version_limit_) return;
  version_limit_ = std::max(2 * version_limit_, kFewestVersions);
  versions_.resize(version_limit_);
}

Handle Collections::thawed(Handle collection, bool has_keys) {
  const auto [copy, table] = create(has_keys);
  const Table& original = versions_[collection].shared->table;
  if (original.size() > 0) table = original;
  versions_made_ += table.size();
  return copy;
}

Handle Collections::erase(Handle map, const Word& key) {
  const Table& table = restored(map);
  const Table::Entry* const found = table.find(key);
  if (found == nullptr) return map;
  const std::uint32_t position = table.position_of(*found);
  const Change change = begin_change(map, true);
  change.undoing = {.kind = Kind::remove, .position = position};
  change.table.apply(change.undoing);
  return change.result;
}

void Collections::restore(Handle collection) {
  constexpr std::size_t kCheapEdits = 16;
  path_.clear();
  Handle holder = collection;
  for (; versions_[holder].shared == nullptr; holder = versions_[holder].next) {
    path_.push_back(holder);
  }
  Shared& shared = *versions_[holder].shared;
  // Versions that are used in turn, and are far apart, each get a table of their own.
  shared.restoring += path_.size() - 1;
  if (shared.restoring > shared.table.size() + kCheapEdits) {
    shared.restoring = 0;
    Shared& own = new_table();
    own.table = shared.table;
    for (const Handle older : std::views::reverse(path_)) {
      Table::Edit edit = versions_[older].edit;
      own.table.apply(edit);
    }
    versions_[collection].shared = &own;
    return;
  }
  for (const Handle older : std::views::reverse(path_)) {
    Version& left = versions_[holder];
    left = {.next = static_cast<std::uint32_t>(older), .edit = versions_[older].edit};
    shared.table.apply(left.edit);
    holder = older;
  }
  versions_[collection].shared = &shared;
}

}  // namespace cambrian::engine
