#include "search/tracer.h"

#include "search/dice.h"

namespace cambrian::search {
namespace {

using engine::Instruction;
using engine::Opcode;
using engine::Register;
using ir::Op;
using Relation = Condition::Relation;

/// Past these the tape grows no more.
constexpr std::size_t kMostTerms = 20'000;
constexpr std::size_t kMostNoted = 256;

unsigned bits_of(Op op, IntType type, unsigned left, unsigned right) {
  if (type.is_signed) return Word::kBits;
  if (op == Op::add) return std::max(left, right) + 1;
  if (op == Op::multiply) return left + right;
  if (op == Op::subtract || op == Op::divide || op == Op::shift_right) return left;
  if (op == Op::remainder || op == Op::bit_and) return std::min(left, right);
  return op == Op::bit_or || op == Op::bit_xor ? std::max(left, right) : type.bits;
}

}  // namespace

Tracer::Tracer(engine::Machine& machine, std::uint32_t max_size)
    : machine_(machine), program_(machine.program()), max_size_(max_size) {}

void Tracer::clear() {
  tape_.terms.assign(1, {});
  tape_.variables.clear();
  tape_.conditions.clear();
  tape_.is_idle.clear();
  tape_.instances.clear();
  tape_.numbers.clear();
  tape_.addresses.clear();
}

void Tracer::start(Builder& builder) {
  clear();
  shadows_.assign(program_.registers.size(), 0);
  kept_.clear();
  noted_.clear();
  unportable_.clear();
  has_unportable_part_ = has_unportable_text_ = false;
  // The constants were computed before any run.
  for (const Instruction& i : std::span{program_.code}.subspan(program_.constants.start)) {
    if (i.opcode >= Opcode::hash_words) on_opaque(i);
    look_at_result();
  }
  machine_.observe(this);
  builder.listen(&draws_);
}

void Tracer::end_part(bool is_idle) {
  tape_.is_idle.push_back(is_idle);
  regions_.clear();
  results_.clear();
  pending_ = nullptr;
  pending_hash_ = 0;
}

void Tracer::stop(Builder& builder) {
  machine_.observe(nullptr);
  builder.listen(nullptr);
}

TermId Tracer::shadow(Register index) const {
  const TermId id = shadows_[index];
  return id != 0 && tape_.terms[id].value == machine_[index] ? id : 0;
}

TermId Tracer::term(Register index) {
  const TermId id = shadow(index);
  return id != 0 ? id : constant(machine_[index]);
}

TermId Tracer::constant(const Word& value) {
  tape_.terms.push_back({.bits = static_cast<std::uint16_t>(value.bit_width()), .value = value});
  return static_cast<TermId>(tape_.terms.size() - 1);
}

TermId Tracer::operation(Op op, IntType type, TermId left, TermId right) {
  const unsigned bits = bits_of(op, type, tape_.terms[left].bits, tape_.terms[right].bits);
  Term made{.kind = Term::Kind::operation,
            .op = op,
            .type = type,
            .bits = static_cast<std::uint16_t>(bits),
            .left = left,
            .right = right};
  made.value = operate(made, tape_.terms[left].value, tape_.terms[right].value);
  tape_.terms.push_back(made);
  return static_cast<TermId>(tape_.terms.size() - 1);
}

TermId Tracer::variable(Choice& choice, const Domain& domain, const Word& value) {
  if (tape_.terms.size() > kMostTerms) return 0;
  const unsigned bits = domain.number.is_signed ? Word::kBits : domain.high.bit_width();
  tape_.terms.push_back({.kind = Term::Kind::variable,
                         .type = domain.number,
                         .bits = static_cast<std::uint16_t>(bits),
                         .left = static_cast<TermId>(tape_.variables.size()),
                         .value = value});
  tape_.variables.push_back({.choice = &choice, .domain = domain});
  return static_cast<TermId>(tape_.terms.size() - 1);
}

void Tracer::note(const Word& value) {
  if (noted_.size() >= kMostNoted || value < 2 || is_unportable(value)) return;
  if (!noted_.insert(mixed(0, value)).second) return;
  tape_.numbers.push_back(value);
  // The code holds the small addresses that matter, and a type is not known here.
  const unsigned width = value.bit_width();
  if (width > ir::kAddressBits - 16 && width <= ir::kAddressBits) tape_.addresses.push_back(value);
}

/// Two hashes differ because of two of their words, which can be made equal.
void Tracer::compare_preimages(Condition& condition) const {
  const std::vector<Term>& terms = tape_.terms;
  if (condition.relation > Relation::unequal || !terms[condition.left].is(Op::keccak) ||
      !terms[condition.right].is(Op::keccak)) {
    return;
  }
  const std::vector<TermId> left = hashed_terms(terms, condition.left);
  const std::vector<TermId> right = hashed_terms(terms, condition.right);
  if (left.size() != right.size()) return;
  const auto value_of = [&](TermId id) { return terms[id].value; };
  const auto [a, b] = std::ranges::mismatch(left, right, {}, value_of, value_of);
  if (a == left.end()) return;
  condition.left = *a;
  condition.right = *b;
}

void Tracer::add(Condition condition, std::optional<engine::Edge> edge) {
  compare_preimages(condition);
  const Word& left = tape_.terms[condition.left].value;
  const Word& right = tape_.terms[condition.right].value;
  const bool holds = condition.holds(left, right);
  if (!holds) condition = condition.flipped();
  if (edge) condition.edge = holds ? *edge : *edge ^ 1U;
  // An input may become the address of an instance, but may not depend on its number.
  const auto is_portable = [&](const Word& side) {
    return !is_unportable(side) ||
           (condition.relation <= Relation::unequal && contains(tape_.instances, side));
  };
  condition.may_flip = (edge || condition.may_flip) && is_portable(left) && is_portable(right);
  condition.move = static_cast<std::uint32_t>(tape_.is_idle.size());
  tape_.conditions.push_back(condition);
}

void Tracer::close_regions(std::uint32_t position) {
  const auto has_ended = [&](const Region& region) {
    return region.depth > results_.size() ||
           (region.depth == results_.size() && region.join <= position);
  };
  const auto now = static_cast<std::uint32_t>(tape_.conditions.size());
  for (; !regions_.empty() && has_ended(regions_.back()); regions_.pop_back()) {
    for (std::size_t i = regions_.back().first_condition; i < now; ++i) {
      tape_.conditions[i].closed_at = std::min(tape_.conditions[i].closed_at, now);
    }
  }
}

void Tracer::look_at_result() {
  if (pending_ == nullptr) return;
  const Word& result = machine_[pending_->a];
  if (pending_hash_ != 0) tape_.terms[std::exchange(pending_hash_, 0)].value = result;
  if (pending_is_unportable_ && !result.fits_limb()) unportable_.insert(result);
  if (pending_->opcode == Opcode::address_of) tape_.instances.push_back(result);
  if (!pending_->is_fork()) note(result);
  pending_ = nullptr;
}

void Tracer::before(const Instruction& i) {
  look_at_result();
  if (tape_.terms.size() > kMostTerms) return;
  if (!regions_.empty()) close_regions(static_cast<std::uint32_t>(&i - program_.code.data()));
  if (i.is_fork()) {
    i.is_conditional() ? on_jump(i) : on_arithmetic(i);
  } else if (i.opcode == Opcode::move) {
    shadows_[i.a] = shadows_[i.b];
  } else if (i.opcode == Opcode::call) {
    enter(i);
  } else if (i.opcode == Opcode::leave && !results_.empty()) {
    shadows_[results_.back()] = shadows_[i.a];
    results_.pop_back();
    note(machine_[i.a]);
  } else if (i.opcode >= Opcode::load && i.opcode <= Opcode::push) {
    on_memory(i);
  } else if (i.opcode > Opcode::halt) {
    on_rare(i);
  }
}

void Tracer::enter(const Instruction& i) {
  const engine::CallSite& site = program_.calls[i.b];
  for (std::size_t k = 0; k < site.arguments.size(); ++k) {
    shadows_[program_.routines[site.routine].first + k] = shadows_[site.arguments[k]];
  }
  if (site.frame) {
    shadows_[engine::kRoutineFrame.sender] = shadows_[site.frame->sender];
    shadows_[engine::kRoutineFrame.value] = shadows_[site.frame->value];
  }
  results_.push_back(i.a);
}

void Tracer::on_jump(const Instruction& i) {
  const std::uint32_t join = program_.joins[i.d / 2];
  if (join != 0 && (regions_.empty() || regions_.back().join != join)) {
    regions_.push_back({join, results_.size(), tape_.conditions.size()});
  }
  const bool compares = i.opcode > Opcode::jump_if_false;
  if (shadow(i.a) == 0 && (!compares || shadow(i.b) == 0)) return;
  Condition taken = condition_of(i);
  taken.left = term(i.a);
  taken.right = compares ? term(i.b) : constant(0);
  add(taken, i.d + 1);
  if (compares) note(machine_[shadow(i.a) == 0 ? i.a : i.b]);
}

/// The condition that a result is one of the instruction's type.
void Tracer::demand_range(const Instruction& i, TermId result, bool is_signed) {
  if (!is_signed && tape_.terms[result].bits <= i.type.max().bit_width()) return;
  // Moved up by the least value of the type, the range is one from zero.
  const TermId moved =
      is_signed ? operation(Op::subtract, {}, result, constant(i.type.min())) : result;
  const Word most = is_signed ? i.type.max() - i.type.min() : i.type.max();
  add({.relation = Relation::at_least,
       .left = constant(std::min(most, ~Word{} >> 1U)),
       .right = moved},
      i.d);
  if (!is_signed) tape_.terms[result].bits = std::min(tape_.terms[result].bits, i.type.bits);
}

void Tracer::on_arithmetic(const Instruction& i) {
  const bool converts = i.opcode >= Opcode::convert_signed;
  pending_ = &i;
  pending_is_unportable_ =
      is_unportable(machine_[i.b]) || (!converts && is_unportable(machine_[i.c]));
  shadows_[i.a] = converts ? shadow(i.b) : 0;
  if (pending_is_unportable_ || (shadow(i.b) == 0 && (converts || shadow(i.c) == 0))) return;
  if (converts) {
    demand_range(i, shadow(i.b), i.opcode == Opcode::convert_signed);
    return;
  }
  const TermId left = term(i.b);
  const TermId right = term(i.c);
  const TermId result = shadows_[i.a] = operation(i.op, i.type, left, right);
  const auto at_least = [&](TermId a, TermId b) {
    add({.relation = Relation::at_least, .left = a, .right = b}, i.d);
  };
  if (i.op == Op::divide || i.op == Op::remainder) {
    if (shadow(i.c) != 0)
      add({.relation = Relation::unequal, .left = right, .right = constant(0)}, i.d);
  } else if (i.op == Op::subtract && !i.type.is_signed) {
    at_least(left, right);
  } else if (i.op <= Op::multiply && (i.type.is_signed || tape_.terms[result].bits < Word::kBits)) {
    demand_range(i, result, i.type.is_signed);
  } else if (i.op <= Op::multiply) {
    // The result may have wrapped, so the condition is on the operands.
    const Op inverse = i.op == Op::add ? Op::subtract : Op::divide;
    at_least(operation(inverse, {}, constant(i.type.max()), right), left);
    tape_.terms[result].bits = i.type.bits;
  }
}

}  // namespace cambrian::search
