#pragma once

#include <cstdint>

#include "support/word.h"

namespace cambrian::search {

/// The wyrand generator: small, and quick to seed for every case.
class Dice {
 public:
  explicit Dice(std::uint64_t seed = 0, std::uint64_t stream = 0)
      : state_(seed ^ fold_product(stream + 1, 0x9e3779b97f4a7c15)) {
    state_ = next();
  }

  std::uint64_t next() {
    state_ += 0xa0761d6478bd642f;
    return fold_product(state_, state_ ^ 0xe7037ed1a0b428db);
  }
  std::uint64_t below(std::uint64_t limit) {
    return static_cast<std::uint64_t>((DoubleLimb{next()} * limit) >> Word::kLimbBits);
  }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  template <class Items>
  auto& pick(Items& items) {
    return items[below(items.size())];
  }

  /// `count` random bits. The test is on `widest`, which stays the same and so is predicted.
  Word bits(unsigned count, unsigned widest) {
    if (widest <= Word::kLimbBits) return next() & low_mask(count).low();
    const std::uint64_t first = next();
    return Word{first, fold_product(first, 0x8ebc6af09c88c6e3),
                fold_product(first, 0x589965cc75374cc3), fold_product(first, 0xe7037ed1a0b428db)} &
           low_mask(count);
  }
  /// A number whose count of bits is uniform, up to `widest`.
  Word of_any_width(unsigned widest) {
    return bits(static_cast<unsigned>(below(widest + 1)), widest);
  }

  static std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) {
    const DoubleLimb product = DoubleLimb{a} * b;
    return static_cast<std::uint64_t>(product) ^
           static_cast<std::uint64_t>(product >> Word::kLimbBits);
  }

 private:
  std::uint64_t state_;
};

/// Adds a word to a hash.
inline std::uint64_t mixed(std::uint64_t hash, const Word& word) {
  for (const std::uint64_t limb : word.limbs) {
    hash = Dice::fold_product(hash ^ limb ^ 0x8ebc6af09c88c6e3, 0x589965cc75374cc3) + hash;
  }
  return hash;
}

}  // namespace cambrian::search
