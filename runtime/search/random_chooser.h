#pragma once

#include <array>

#include "search/choices.h"

namespace cambrian::search {

/// Values that are worth trying because the code under test holds them.
struct Dictionary {
  Dictionary(const ir::Module& ir, const ir::Case& test);

  std::vector<Word> numbers;
  std::vector<Word> addresses;
};

/// Chooses at random, favouring the values at which programs tend to break. The choices of a case
/// depend only on the seed and on the case's index.
class RandomChooser {
 public:
  RandomChooser(const Dictionary& dictionary, std::uint64_t seed, std::uint32_t max_size)
      : dictionary_(dictionary), seed_(seed), max_size_(max_size) {}

  /// Starts on the attempts at one case.
  void start_case(std::uint64_t index);
  void start_attempt() {
    ++age_;
    recent_count_ = {};
    current_input_ = kNoInput;
  }

  Word choose(const Domain& domain, const Position& position);

 private:
  static constexpr std::size_t kRemembered = 8;
  static constexpr std::size_t kNoInput = ~std::size_t{0};

  std::uint64_t next();
  std::uint64_t below(std::uint64_t limit);
  Word bits(unsigned count, unsigned widest);
  Word word(const Domain& domain);
  [[nodiscard]] Word special(const Domain& domain, std::uint64_t dice) const;
  Word small(const Domain& domain, std::uint64_t dice);
  Word uniform(const Domain& domain);
  Word size(const Position& position);
  Word key(const Domain& domain, const Position& position, std::size_t entry);

  const Dictionary& dictionary_;
  std::uint64_t seed_;
  std::uint32_t max_size_;
  std::uint64_t state_ = 0;
  std::uint64_t age_ = 0;  ///< Grows with the index and with each attempt, and sizes grow with it.
  /// The latest numbers and addresses of this attempt, to choose again.
  std::array<std::array<Word, kRemembered>, 2> recent_;
  std::array<std::size_t, 2> recent_count_{};
  std::size_t current_input_ = kNoInput;
  std::uint64_t entries_left_ = 0;
};

}  // namespace cambrian::search
