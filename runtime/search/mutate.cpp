#include "search/mutate.h"

namespace cambrian::search {
namespace {

/// Picks one of the choices below `root` that pass a test, with equal odds.
template <class Test>
void pick_below(const Choice& root, const Test& test, Dice& dice, const Choice*& picked,
                std::uint64_t& seen) {
  for (const Choice& part : root.parts) {
    if (part.shape == nullptr) continue;
    if (test(part) && dice.one_in(++seen)) picked = &part;
    pick_below(part, test, dice, picked, seen);
  }
}

/// A choice that could stand in for `node`, or null.
const Choice* peer_of(const Choice& node, const Choice& root, Dice& dice) {
  const Shape& shape = *node.shape;
  const auto fits = [&](const Choice& other) {
    if (shape.kind != Shape::Kind::word) return other.shape == &shape && &other != &node;
    const Domain& domain = other.shape->domain;
    // What may be the address of an instance is not copied to where it may not.
    return other.shape->kind == Shape::Kind::word && other.word != node.word &&
           domain.is_address() == shape.domain.is_address() &&
           (shape.domain.takes_instances || !domain.takes_instances);
  };
  const Choice* picked = nullptr;
  std::uint64_t seen = 0;
  pick_below(root, fits, dice, picked, seen);
  return picked;
}

void mutate_word(Choice& node, const Material& material, Dice& dice) {
  const Domain& domain = node.shape->domain;
  const std::vector<Word>& seen =
      domain.is_address() ? material.tape.addresses : material.tape.numbers;
  if (dice.one_in(3) && !seen.empty() && domain.holds(dice.pick(seen))) {
    node.word = dice.pick(seen);
    return;
  }
  const unsigned width =
      std::min<unsigned>(domain.number.magnitude(node.word).bit_width() + 1, domain.number.bits);
  const Word stride = dice.one_in(3) ? 1 + dice.below(4) : dice.of_any_width(width);
  const bool goes_up = dice.one_in(2) || (!domain.number.is_signed && stride > node.word);
  node.word = goes_up ? node.word + stride : node.word - stride;
}

void mutate_sequence(Choice& node, const Choice* peer, std::size_t max_size, Dice& dice) {
  std::vector<Choice>& parts = node.parts;
  const auto place = [&] {
    return parts.begin() + static_cast<std::ptrdiff_t>(dice.below(parts.size() + 1));
  };
  const auto run_in = [&](const std::vector<Choice>& from) {
    const std::size_t first = dice.one_in(4) ? 0 : dice.below(from.size());
    const std::size_t length = dice.one_in(2) ? 1 : 1 + dice.below(from.size() - first);
    return std::pair{static_cast<std::ptrdiff_t>(first),
                     static_cast<std::ptrdiff_t>(first + length)};
  };
  const std::size_t longest = std::max(max_size, parts.size());
  const std::uint64_t pick = parts.empty() ? 0 : dice.below(8);
  if (pick < 2) {
    parts.emplace(place());
  } else if (pick < 5) {
    const auto [first, end] = run_in(parts);
    parts.erase(parts.begin() + first, parts.begin() + end);
  } else if (pick == 5) {
    std::swap(dice.pick(parts), dice.pick(parts));
  } else {
    const bool splices = pick == 6 && peer != nullptr && !peer->parts.empty();
    const std::vector<Choice>& from = splices ? peer->parts : parts;
    const auto [first, end] = run_in(from);
    const std::vector<Choice> run(from.begin() + first, from.begin() + end);
    parts.insert(dice.one_in(2) ? parts.end() : place(), run.begin(), run.end());
  }
  if (node.shape->kind != Shape::Kind::trace && parts.size() > longest) parts.resize(longest);
}

}  // namespace

void mutate(Choice& root, const Material& material, Dice& dice) {
  const std::vector<Choice*> nodes = nodes_of(root);
  if (nodes.size() < 2) return;
  Choice* node = nodes[1 + dice.below(nodes.size() - 1)];
  if (root.has_trace() && dice.one_in(2)) node = &root.parts.back();
  const Shape& shape = *node->shape;
  const bool is_trace = shape.kind == Shape::Kind::trace;
  const Choice* const peer =
      peer_of(*node, is_trace || dice.one_in(3) ? material.other : root, dice);
  const std::uint64_t pick = is_trace ? 3 : dice.below(4);
  if (pick == 0 && peer != nullptr) {
    Choice copy = *peer;
    copy.shape = &shape;
    // A value that contains itself must not grow without end.
    *node = shape.is_recursive && nodes.size() > 4 * material.max_size ? Choice{} : std::move(copy);
  } else if (pick <= 1 || shape.kind == Shape::Kind::structure) {
    *node = {};
  } else if (shape.kind == Shape::Kind::word) {
    mutate_word(*node, material, dice);
  } else {
    mutate_sequence(*node, peer, material.max_size, dice);
  }
}

}  // namespace cambrian::search
