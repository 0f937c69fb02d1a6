#include "search/shrinking.h"

namespace cambrian::search {

Draft::Draft(const Replay& best)
    : root(std::make_unique<Choice>(best.choices)), nodes(nodes_of(*root)) {
  Map<const Choice*, const Bounds*> bounded;
  for (const Bounds& bounds : best.bounds) {
    const Choice& owner = bounds.move ? root->moves()[*bounds.move] : *root;
    bounded[&owner.parts[bounds.input]] = &bounds;
  }
  for (Choice* const node : nodes) {
    if (node->shape->is_sequence()) sequences.push_back(node);
    if (node->shape->kind != Shape::Kind::word) continue;
    const auto found = bounded.find(node);
    leaves.push_back(found == bounded.end()
                         ? Leaf{&node->word, node->shape->domain}
                         : Leaf{&node->word, found->second->domain, found->second->listed});
  }
}

Shrinking::Shrinking(Replayer& replayer, const Choice& failing, std::uint64_t budget,
                     const std::atomic<bool>& stop)
    : replayer_(replayer),
      best_(replayer.run(failing)),
      view_(best_),
      budget_(budget),
      stop_(stop) {
  seen_[hash_of(best_.choices)] = Trial::fails;
}

Shrinking::Trial Shrinking::attempt(const Choice& candidate) {
  if (!has_budget()) return Trial::passes;
  constexpr std::uint64_t kWorkForChoice = 64;
  copying_work_ += kWorkForChoice * view_.nodes.size();
  const std::uint64_t hash = hash_of(candidate);
  if (const auto found = seen_.find(hash); found != seen_.end()) return found->second;
  ++steps_;
  Replay replay = replayer_.run(candidate);
  Trial trial = Trial::passes;
  if (replay.outcome == engine::Outcome::rejected || replay.has_rejected_move)
    trial = Trial::rejected;
  if (replay.outcome == best_.outcome && replay.failure == best_.failure) trial = Trial::fails;
  if (trial == Trial::fails && compare(replay.choices, best_.choices) < 0) {
    best_ = std::move(replay);
    view_ = Draft(best_);
    ++improvements_;
  }
  return seen_[hash] = trial;
}

bool Shrinking::improves(const std::function<void(Draft&)>& edit) {
  if (!has_budget()) return false;
  Draft candidate = draft();
  edit(candidate);
  const std::uint64_t before = improvements_;
  attempt(*candidate.root);
  return improvements_ != before;
}

Shrunk shrink(Replayer& replayer, const Choice& failing, std::uint64_t budget,
              const std::atomic<bool>& stop) {
  // Each pass waits until the cheaper ones before it are stuck. They might creep on for ever, so
  // now and then all have a turn.
  constexpr unsigned kRoundsBetweenAll = 4;
  static constexpr std::array kCheap{drop_runs, simplify_parts, lower_words};
  static constexpr std::array kCostly{
      join_sequences,  drop_anywhere,       drop_and_adjust,    reorder,
      change_variants, trade_between_pairs, lower_linked_words, lower_words_thoroughly};
  Shrinking shrinking(replayer, failing, budget, stop);
  for (unsigned round = 1; shrinking.has_budget(); ++round) {
    const std::uint64_t before = shrinking.improvements();
    for (const auto pass : kCheap) pass(shrinking);
    for (const auto pass : kCostly) {
      if (shrinking.improvements() == before || round % kRoundsBetweenAll == 0) pass(shrinking);
    }
    if (shrinking.improvements() == before) break;
  }
  return shrinking.result();
}

}  // namespace cambrian::search
