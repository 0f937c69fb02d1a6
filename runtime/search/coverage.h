#pragma once

#include "engine/machine.h"
#include "search/corpus.h"

namespace cambrian::search {

/// Watches the edges that a machine takes, and keeps the cases that make progress in a corpus.
class Coverage final : public engine::Watcher {
 public:
  explicit Coverage(engine::Machine& machine);

  void adopt(const Corpus& known);
  /// Only notices whether a new edge is taken, which costs next to nothing.
  void glance();
  [[nodiscard]] bool saw_new_edge() const { return saw_new_edge_; }
  /// Notes new edges, and how near each comparison comes to one.
  void measure();
  /// Treats a covered edge as new, so that a shorter trace can become its example, or stops that.
  void reopen(engine::Edge edge, bool is_open);
  /// Files what has been noted under the case so far. True if it was progress.
  bool harvest(const Choice& record);

  void on_edge(const engine::Instruction& fork, engine::Edge edge) override;

  /// Hears that a move has completed, after moves of the actions whose bits are set.
  void on_completion(std::size_t action, std::uint64_t earlier) {
    if (action < unseen_before_.size() && (earlier & unseen_before_[action]) != 0) {
      on_succession(action, earlier);
    }
  }

  Corpus corpus;

 private:
  struct Sighting {
    engine::Edge edge = 0;
    double distance = 0;  ///< Zero if the edge was taken.
  };

  void set_flags(engine::Edge edge, bool is_new);
  void sight(engine::Edge edge, double distance);
  [[nodiscard]] double distance_at(const engine::Instruction& fork) const;
  void on_succession(std::size_t action, std::uint64_t earlier);

  engine::Machine& machine_;
  std::size_t edge_count_;
  std::vector<std::uint8_t> is_new_;
  std::vector<std::uint8_t> is_beside_new_;  ///< Itself, or the other edge of its fork.
  /// By action, a bit for each action after which it has never completed.
  std::vector<std::uint64_t> unseen_before_;
  bool is_measuring_ = false;
  bool saw_new_edge_ = false;
  std::vector<Sighting> sightings_;
  std::vector<std::uint32_t> sighting_of_;  ///< By edge: its position plus one, or zero.
};

}  // namespace cambrian::search
