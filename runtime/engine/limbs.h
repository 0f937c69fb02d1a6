#pragma once

#include "support/word.h"

namespace cambrian::engine {

/// `to = from`, for hot paths. Arithmetic stores a word limb by limb, and a plain copy would load
/// it in wider pieces, for which the processor has to wait until those stores have retired.
[[gnu::always_inline]] inline void copy_limbs(Word& to, const Word& from) {
#pragma GCC unroll 4
  for (unsigned i = 0; i < Word::kLimbs; ++i) {
    std::uint64_t limb = from.limbs[i];
    // This keeps the compiler from joining the loads.
    asm("" : "+r"(limb));
    to.limbs[i] = limb;
  }
}

/// `to = a + b` and `to = a - b`. Each tells whether it wrapped.
[[gnu::always_inline]] inline bool add_limbs(Word& to, const Word& a, const Word& b) {
  DoubleLimb lower = 0;
  DoubleLimb upper = 0;
  const bool carries = __builtin_add_overflow(a.lower_half(), b.lower_half(), &lower);
  const bool wraps = __builtin_add_overflow(a.upper_half(), b.upper_half(), &upper);
  const bool wraps_late = __builtin_add_overflow(upper, static_cast<unsigned>(carries), &upper);
  copy_limbs(to, from_halves(lower, upper));
  return wraps || wraps_late;
}
[[gnu::always_inline]] inline bool subtract_limbs(Word& to, const Word& a, const Word& b) {
  DoubleLimb lower = 0;
  DoubleLimb upper = 0;
  const bool borrows = __builtin_sub_overflow(a.lower_half(), b.lower_half(), &lower);
  const bool wraps = __builtin_sub_overflow(a.upper_half(), b.upper_half(), &upper);
  const bool wraps_late = __builtin_sub_overflow(upper, static_cast<unsigned>(borrows), &upper);
  copy_limbs(to, from_halves(lower, upper));
  return wraps || wraps_late;
}

}  // namespace cambrian::engine
