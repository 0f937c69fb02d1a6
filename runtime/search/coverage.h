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
  /// Files what has been noted under the case so far. True if it was progress.
  bool harvest(const Choice& record);

  void on_edge(const engine::Instruction& fork, engine::Edge edge) override;

  Corpus corpus;

 private:
  struct Sighting {
    engine::Edge edge = 0;
    double distance = 0;  ///< Zero if the edge was taken.
  };

  void update_flags(engine::Edge edge);

  engine::Machine& machine_;
  std::vector<std::uint8_t> is_new_;
  std::vector<std::uint8_t> is_beside_new_;  ///< Itself, or the other edge of its fork.
  bool is_measuring_ = false;
  bool saw_new_edge_ = false;
  std::vector<Sighting> sightings_;
  std::vector<std::uint32_t> sighting_of_;  ///< By edge: its position plus one, or zero.
};

}  // namespace cambrian::search
