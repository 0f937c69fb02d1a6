#include "search/coverage.h"

#include "search/tape.h"

namespace cambrian::search {

Coverage::Coverage(engine::Machine& machine)
    : corpus(machine.program().edge_count()),
      machine_(machine),
      is_new_(corpus.leads.size()),
      is_beside_new_(corpus.leads.size()),
      sighting_of_(corpus.leads.size()) {}

void Coverage::update_flags(engine::Edge edge) {
  is_new_[edge] = corpus.leads[edge].is_covered ? 0 : 1;
  const bool is_done = corpus.leads[edge].is_covered && corpus.leads[edge ^ 1U].is_covered;
  is_beside_new_[edge] = is_beside_new_[edge ^ 1U] = is_done ? 0 : 1;
}

void Coverage::adopt(const Corpus& known) {
  corpus = known;
  for (engine::Edge edge = 0; edge < is_new_.size(); ++edge) update_flags(edge);
}

void Coverage::glance() {
  is_measuring_ = saw_new_edge_ = false;
  machine_.watch(*this, is_new_.data());
}

void Coverage::measure() {
  is_measuring_ = true;
  machine_.watch(*this, is_beside_new_.data());
}

void Coverage::on_edge(const engine::Instruction& fork, engine::Edge edge) {
  saw_new_edge_ = true;
  if (!is_measuring_) return;
  const auto sight = [&](engine::Edge seen, double distance) {
    std::uint32_t& position = sighting_of_[seen];
    if (position == 0) {
      sightings_.push_back({seen, distance});
      position = static_cast<std::uint32_t>(sightings_.size());
    }
    sightings_[position - 1].distance = std::min(sightings_[position - 1].distance, distance);
  };
  if (is_new_[edge] != 0) sight(edge, 0);
  if (is_new_[edge ^ 1U] == 0 || !fork.is_conditional()) return;
  const bool compares = fork.opcode > engine::Opcode::jump_if_false;
  const double distance =
      1 + (compares ? gap(machine_[fork.a], machine_[fork.b], fork.type.is_signed) : 0);
  if (distance <= corpus.leads[edge ^ 1U].distance) sight(edge ^ 1U, distance);
}

bool Coverage::harvest(const Choice& record) {
  const std::size_t length = record.has_trace() ? record.moves().size() : 0;
  Example example;
  bool is_progress = false;
  for (const auto& [edge, distance] : sightings_) {
    sighting_of_[edge] = 0;
    Lead& lead = corpus.leads[edge];
    if (!lead.is_beaten_by(distance, length)) continue;
    if (example == nullptr) example = std::make_shared<const Choice>(record);
    is_progress = is_progress || distance < lead.distance;
    lead.example = example;
    lead.distance = distance;
    lead.length = length;
    if (distance > 0) continue;
    lead.is_covered = true;
    lead.effort = corpus.fruitless_work = 0;
    update_flags(edge);
  }
  sightings_.clear();
  return is_progress;
}

}  // namespace cambrian::search
