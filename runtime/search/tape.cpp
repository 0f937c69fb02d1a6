#include "search/tape.h"

#include "ir/operations.h"

namespace cambrian::search {

std::vector<TermId> hashed_terms(const std::vector<Term>& terms, TermId hash) {
  std::vector<TermId> words{terms[hash].right};
  for (TermId rest = terms[hash].left; terms[rest].is(ir::Op::pack); rest = terms[rest].left) {
    words.push_back(terms[rest].right);
  }
  return words;
}

Word operate(const Term& term, const Word& a, const Word& b) {
  if (term.op == ir::Op::pack || term.op == ir::Op::keccak) return 0;
  if (term.op == ir::Op::add) return a + b;
  if (term.op == ir::Op::subtract) return a - b;
  if (term.op == ir::Op::multiply) {
    return a.fits_limb() && b.fits_limb() ? from_halves(DoubleLimb{a.low()} * b.low(), 0) : a * b;
  }
  const Checked result = ir::compute(term.op, term.type, a, b);
  return result.panic == Panic::none ? result.value : term.type.max();
}

double approximate(const Word& word, bool is_signed) {
  constexpr double kLimb = 0x1p64;
  if (is_signed && word.top_bit()) return -approximate(-word);
  if (word.fits_limb()) return static_cast<double>(word.low());
  double value = 0;
  for (std::size_t i = Word::kLimbs; i-- > 0;)
    value = (value * kLimb) + static_cast<double>(word.limbs[i]);
  return value;
}

double gap(const Word& a, const Word& b, bool is_signed) {
  return approximate(IntType{.is_signed = is_signed}.less(a, b) ? b - a : a - b);
}

Condition condition_of(const engine::Instruction& jump) {
  using engine::Opcode;
  using Relation = Condition::Relation;
  // A truth is compared with zero. The other jumps come in the order of the relations, twice.
  if (jump.opcode == Opcode::jump_if_true) return {.relation = Relation::unequal};
  if (jump.opcode == Opcode::jump_if_false) return {.relation = Relation::equal};
  const std::size_t position = index_of(jump.opcode) - index_of(Opcode::jump_if_equal_narrow);
  return {.relation = static_cast<Relation>(position % 4), .is_signed = jump.type.is_signed};
}

}  // namespace cambrian::search
