#include "search/coverage.h"

#include "ir/operations.h"
#include "search/tape.h"

namespace cambrian::search {

Coverage::Coverage(engine::Machine& machine)
    : corpus(machine.program()),
      machine_(machine),
      edge_count_(machine.program().edge_count()),
      is_new_(edge_count_),
      is_beside_new_(edge_count_),
      unseen_before_(Corpus::ordered_actions(machine.program())),
      sighting_of_(corpus.leads.size()) {}

void Coverage::set_flags(engine::Edge edge, bool is_new) {
  if (edge >= edge_count_) {
    std::uint64_t& unseen = unseen_before_[(edge - edge_count_) / unseen_before_.size()];
    const std::uint64_t bit = std::uint64_t{1} << (edge - edge_count_) % unseen_before_.size();
    unseen = is_new ? unseen | bit : unseen & ~bit;
    return;
  }
  is_new_[edge] = is_new ? 1 : 0;
  is_beside_new_[edge] = is_beside_new_[edge ^ 1U] = is_new_[edge] | is_new_[edge ^ 1U];
}

void Coverage::adopt(const Corpus& known) {
  corpus = known;
  for (engine::Edge edge = 0; edge < corpus.leads.size(); ++edge) reopen(edge, false);
}

void Coverage::reopen(engine::Edge edge, bool is_open) {
  set_flags(edge, is_open || !corpus.leads[edge].is_covered);
}

void Coverage::glance() {
  is_measuring_ = saw_new_edge_ = false;
  machine_.watch(*this, is_new_.data());
}

void Coverage::measure() {
  is_measuring_ = true;
  machine_.watch(*this, is_beside_new_.data());
}

void Coverage::sight(engine::Edge edge, double distance) {
  std::uint32_t& position = sighting_of_[edge];
  if (position == 0) {
    sightings_.push_back({edge, distance});
    position = static_cast<std::uint32_t>(sightings_.size());
  }
  sightings_[position - 1].distance = std::min(sightings_[position - 1].distance, distance);
}

/// How far the operands are from sending the fork the other way.
double Coverage::distance_at(const engine::Instruction& fork) const {
  if (!fork.is_conditional()) {
    const Word result = ir::compute(fork.op, fork.type, machine_[fork.b], machine_[fork.c]).value;
    const bool falls = fork.op == ir::Op::wrapping_subtract || fork.type.is_negative(result);
    return 1 + gap(result, falls ? fork.type.min() : fork.type.max(), fork.type.is_signed);
  }
  const bool compares = fork.opcode > engine::Opcode::jump_if_false;
  return 1 + (compares ? gap(machine_[fork.a], machine_[fork.b], fork.type.is_signed) : 0);
}

void Coverage::on_edge(const engine::Instruction& fork, engine::Edge edge) {
  saw_new_edge_ = true;
  if (!is_measuring_) return;
  if (is_new_[edge] != 0) sight(edge, 0);
  // That arithmetic can succeed is nothing to aim for.
  if (is_new_[edge ^ 1U] == 0 || (!fork.is_conditional() && edge != fork.d)) return;
  const double distance = distance_at(fork);
  if (distance <= corpus.leads[edge ^ 1U].distance) sight(edge ^ 1U, distance);
}

void Coverage::on_succession(std::size_t action, std::uint64_t earlier) {
  saw_new_edge_ = true;
  for (earlier &= unseen_before_[action]; is_measuring_ && earlier != 0; earlier &= earlier - 1) {
    const auto first = static_cast<std::size_t>(std::countr_zero(earlier));
    sight(static_cast<engine::Edge>(edge_count_ + (action * unseen_before_.size()) + first), 0);
  }
}

bool Coverage::harvest(const Choice& record) {
  const std::size_t length = record.has_trace() ? record.moves().size() : 0;
  constexpr double kNear = 64;
  constexpr std::size_t kLongTrace = 128;
  constexpr std::size_t kGrowthBetweenCopies = 8;
  Example example;
  bool is_progress = false;
  for (const auto& [edge, distance] : sightings_) {
    sighting_of_[edge] = 0;
    Lead& lead = corpus.leads[edge];
    if (!lead.is_beaten_by(distance, length)) continue;
    // Copying a long trace after each move that creeps nearer would take quadratic time.
    const bool creeps = distance > kNear && length > std::max(lead.length, kLongTrace) &&
                        length - lead.length < length / kGrowthBetweenCopies;
    if (creeps) continue;
    if (example == nullptr) example = std::make_shared<const Choice>(record);
    is_progress = is_progress || distance < lead.distance;
    // A counter that is nearly there earns a fresh start with each step.
    if (distance < lead.distance && distance <= kNear) lead.effort = corpus.fruitless_work = 0;
    lead.example = example;
    lead.distance = distance;
    lead.length = length;
    if (distance > 0 || lead.is_covered) continue;
    lead.is_covered = true;
    set_flags(edge, false);
  }
  sightings_.clear();
  return is_progress;
}

}  // namespace cambrian::search
