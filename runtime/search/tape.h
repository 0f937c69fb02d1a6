#pragma once

#include <vector>

#include "engine/bytecode.h"
#include "search/choice.h"

/// What one run did with its inputs: how it computed words from them, and what it found to hold.
namespace cambrian::search {

using TermId = std::uint32_t;

struct Term {
  enum class Kind : std::uint8_t { constant, variable, operation };

  Kind kind = Kind::constant;
  /// Checked arithmetic wraps at 256 bits here, and its check is a condition. The words under a
  /// `keccak` are a chain of `pack`s, each with the rest on the left and one word on the right.
  ir::Op op{};
  IntType type;
  std::uint16_t bits = Word::kBits;  ///< If it is unsigned, it has no more.
  TermId left = 0;                   ///< Of a variable, its number.
  TermId right = 0;
  Word value;

  [[nodiscard]] bool is(ir::Op wanted) const { return kind == Kind::operation && op == wanted; }
};

/// A word among the choices, or the size of a sequence.
struct Variable {
  Choice* choice = nullptr;
  Domain domain;
};

struct Condition {
  enum class Relation : std::uint8_t { equal, unequal, less, at_least };

  Relation relation = Relation::equal;
  bool is_signed = false;
  TermId left = 0;
  TermId right = 0;
  std::optional<engine::Edge> edge;  ///< The one taken because it held. Empty if it must hold.
  bool may_flip = false;
  std::uint32_t move = 0;  ///< Counts from one. The set-up and a property have zero.
  /// From this condition on, the code would have run whether or not this one held.
  std::uint32_t closed_at = ~0U;

  [[nodiscard]] Condition flipped() const {
    Condition opposite = *this;
    opposite.relation = static_cast<Relation>(index_of(relation) ^ 1U);
    return opposite;
  }
  [[nodiscard]] bool holds(const Word& a, const Word& b) const {
    if (relation <= Relation::unequal) return (a == b) == (relation == Relation::equal);
    return IntType{.is_signed = is_signed}.less(a, b) == (relation == Relation::less);
  }
};

struct Tape {
  std::vector<Term> terms;  ///< Each comes after its operands. The first stands for none.
  std::vector<Variable> variables;
  std::vector<Condition> conditions;
  std::vector<bool> is_idle;    ///< By `Condition::move`: whether it changed nothing.
  std::vector<Word> instances;  ///< Their addresses.
  /// Words that the run stored, returned, hashed to or compared.
  std::vector<Word> numbers;
  std::vector<Word> addresses;
};

/// The words that a `keccak` hashes, the last first.
std::vector<TermId> hashed_terms(const std::vector<Term>& terms, TermId hash);

/// The value of any other operation. It never fails.
Word operate(const Term& term, const Word& a, const Word& b);

/// The word as a number, which is negative if it is signed and its top bit is set.
double approximate(const Word& word, bool is_signed = false);
/// How far apart two words are.
double gap(const Word& a, const Word& b, bool is_signed);

/// The condition under which a conditional jump is taken, without its terms.
Condition condition_of(const engine::Instruction& jump);

}  // namespace cambrian::search
