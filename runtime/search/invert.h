#pragma once

#include "search/dice.h"
#include "search/tape.h"

namespace cambrian::search {

/// A value for one operand of an operation on `a` and `b` that brings its result to `target`, or
/// near it if none does. Of several, it tends to the one nearest the present value.
Word invert(const Term& term, bool is_left, const Word& a, const Word& b, const Word& target,
            Dice& dice);

/// A factor of `product` whose cofactor has at most `cofactor_bits`, if a short search finds one.
std::optional<Word> find_factor(const Word& product, unsigned cofactor_bits, Dice& dice);

}  // namespace cambrian::search
