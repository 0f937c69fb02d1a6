#pragma once

#include <exception>
#include <span>

#include "engine/collections.h"
#include "ir/value.h"

namespace cambrian::engine {

/// Past either limit a case, or one move, is *exhausted*. No block could pay for as much.
inline constexpr std::int64_t kMostSteps = 200'000'000;
inline constexpr std::uint64_t kMostWords = std::uint64_t{1} << 24U;

/// Thrown where a value turns out too large to go through.
class Exhausted : public std::exception {};

/// Where the payload of a variant begins in its row.
inline std::size_t payload_start(const ir::Type& type, std::size_t variant) {
  return 1 + (type.has_tag() ? type.variants[variant].first : 0);
}

/// The values that are not words. None ever changes, and all last until the next reset.
class Heap {
 public:
  explicit Heap(const ir::Module& ir);

  /// Makes the values so far permanent.
  void freeze();
  void reset() {
    collections.reset();
    cells_.resize(frozen_cells_);
    if (texts_.size() > frozen_texts_) forget_texts();
    words_at_reset_ = words_made();
  }
  /// Whether it holds as much as one move may add.
  [[nodiscard]] bool is_full() const { return words_made() - words_at_reset_ > kMostWords; }

  /// Starts the count of steps and memory afresh.
  void renew_budget() {
    steps_left_ = kMostSteps;
    most_words_ = words_made() + kMostWords;
  }
  /// False if the case is now exhausted.
  bool spend(std::int64_t steps) {
    steps_left_ -= steps;
    return steps_left_ >= 0 && words_made() <= most_words_;
  }
  [[nodiscard]] std::uint64_t steps_spent() const {
    return static_cast<std::uint64_t>(kMostSteps - steps_left_);
  }

  /// Equal texts have equal handles.
  Handle intern(std::string text);
  [[nodiscard]] const std::string& text(Handle handle) const { return texts_.values()[handle]; }

  /// A structure is a row: its variant, then all of `Type::fields`. A box is its structure.
  Handle new_row(std::size_t width) {
    const Handle row = cells_.size();
    cells_.resize(row + width);
    words_made_ += width;
    return row;
  }
  [[nodiscard]] Handle next_row() const { return cells_.size(); }
  void fill(Handle row, std::size_t position, const Word& word) {
    copy_limbs(cells_[row + position], word);
  }
  [[nodiscard]] const Word& cell(Handle row, std::size_t position) const {
    return cells_[row == 0 ? 0 : row + position];
  }

  // These may throw `Exhausted`.
  bool equal(ir::TypeId type, const Word& a, const Word& b);
  ir::Value value_of(ir::TypeId id, const Word& word, unsigned depth = 0);
  Word word_of(ir::TypeId id, const ir::Value& value);

  Collections collections;

 private:
  [[nodiscard]] std::uint64_t words_made() const {
    constexpr std::uint64_t kWordsInVersion = 4;
    return words_made_ + (kWordsInVersion * collections.made());
  }
  void demand(std::size_t steps);
  void forget_texts();

  const ir::Module& ir_;
  std::vector<Word> cells_ = {Word{}};  ///< The first stands for every cell of a default.
  Set<std::string> texts_;
  std::size_t frozen_cells_ = 0;
  std::size_t frozen_texts_ = 0;
  std::uint64_t words_made_ = 0;
  std::uint64_t words_at_reset_ = 0;
  std::uint64_t most_words_ = kMostWords;
  std::int64_t steps_left_ = kMostSteps;
};

}  // namespace cambrian::engine
