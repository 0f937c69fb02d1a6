#pragma once

#include <memory>
#include <vector>

#include "engine/table.h"

namespace cambrian::engine {

/// Names a value that is not a word. Zero is the default of every type.
using Handle = std::uint64_t;

/// Maps and vectors as immutable values. A change edits the table in place and yields a new
/// *version*, and the old version becomes the edit that leads back to it. So changing or reading
/// the newest version takes constant time, and an older one is restored when it is next used.
class Collections {
 public:
  Collections();

  /// Makes the collections so far permanent. None may have been changed.
  void freeze() {
    frozen_versions_ = versions_used_;
    frozen_tables_ = tables_used_;
  }
  void reset() {
    versions_used_ = frozen_versions_;
    tables_used_ = frozen_tables_;
  }

  /// The result is valid until another version of the same collection is used.
  const Table& operator[](Handle collection) { return restored(collection); }
  /// The result is valid until the collection next changes.
  const Word& get(Handle map, const Word& key) {
    static constexpr Word kDefault;
    const Table::Entry* const found = restored(map).find(key);
    return found != nullptr ? found->value : kDefault;
  }

  /// An empty collection, whose table the caller may fill before anything else uses it.
  std::pair<Handle, Table&> create(bool has_keys) {
    Shared& shared = new_table();
    shared.table.clear(has_keys);
    return {new_version(shared), shared.table};
  }

  Handle put(Handle map, const Word& key, const Word& value) {
    const Table& table = restored(map);
    const Table::Entry* const found = table.find(key);
    return found != nullptr ? overwritten(map, table.position_of(*found), value)
                            : extended(map, true, key, value);
  }
  Handle erase(Handle map, const Word& key);
  Handle push(Handle vector, const Word& value) {
    restored(vector);
    return extended(vector, false, 0, value);
  }
  Handle replace(Handle vector, std::size_t position, const Word& value) {
    restored(vector);
    return overwritten(vector, position, value);
  }

  /// The versions and entries ever made, as a measure of memory.
  [[nodiscard]] std::uint64_t made() const { return versions_made_; }

 private:
  using Kind = Table::Edit::Kind;

  /// A table that several versions take turns at.
  struct Shared {
    Table table;
    std::size_t restoring = 0;  ///< The edits that those turns have cost.
  };
  struct Version {
    Shared* shared = nullptr;  ///< Null unless the table now holds this version.
    std::uint32_t next = 0;    ///< If not, the version that `edit` turns into this one.
    Table::Edit edit;
  };

  Table& restored(Handle collection) {
    if (versions_[collection].shared == nullptr) [[unlikely]] {
      restore(collection);
    }
    return versions_[collection].shared->table;
  }
  void restore(Handle collection);
  /// A copy of a permanent collection, to change.
  Handle thawed(Handle collection, bool has_keys);
  void grow();

  Shared& new_table() {
    if (tables_used_ == tables_.size()) [[unlikely]] {
      grow();
    }
    Shared& shared = *tables_[tables_used_++];
    shared.restoring = 0;
    return shared;
  }
  Handle new_version(Shared& shared) {
    if (versions_used_ == version_limit_) [[unlikely]] {
      grow();
    }
    ++versions_made_;
    versions_[versions_used_].shared = &shared;
    return versions_used_++;
  }

  /// A new version, its table, and the edit that must be made to lead back to the old version.
  struct Change {
    Handle result;
    Table& table;
    Table::Edit& undoing;
  };
  /// The collection must have been restored, as for the next two.
  Change begin_change(Handle collection, bool has_keys) {
    if (collection < frozen_versions_) collection = thawed(collection, has_keys);
    Shared& shared = *versions_[collection].shared;
    const Handle result = new_version(shared);
    Version& old = versions_[collection];
    old.shared = nullptr;
    old.next = static_cast<std::uint32_t>(result);
    return {result, shared.table, old.edit};
  }
  Handle overwritten(Handle collection, std::size_t position, const Word& value) {
    const auto [result, table, undoing] = begin_change(collection, true);
    undoing.kind = Kind::set;
    undoing.position = static_cast<std::uint32_t>(position);
    copy_limbs(undoing.entry.value, table.entries()[position].value);
    table.set(position, value);
    return result;
  }
  Handle extended(Handle collection, bool has_keys, const Word& key, const Word& value) {
    const auto [result, table, undoing] = begin_change(collection, has_keys);
    undoing.kind = Kind::remove;
    undoing.position = static_cast<std::uint32_t>(table.size());
    table.push(key, value);
    return result;
  }

  std::vector<Version> versions_;
  std::vector<std::unique_ptr<Shared>> tables_;
  std::size_t version_limit_ = 0;
  std::size_t versions_used_ = 0;
  std::size_t tables_used_ = 0;
  std::size_t frozen_versions_ = 0;
  std::size_t frozen_tables_ = 0;
  std::uint64_t versions_made_ = 0;
  std::vector<Handle> path_;
};

}  // namespace cambrian::engine
