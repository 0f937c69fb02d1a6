#pragma once

#include <array>

#include "search/builder.h"
#include "search/dice.h"
#include "search/subject.h"

namespace cambrian::search {

/// Chooses at random, favouring the values at which programs tend to break. The choices of a blind
/// case depend only on the seed and on the case's index.
class RandomChooser final : public Chooser {
 public:
  /// All that the choices of the next attempt follow from.
  struct State {
    Dice dice;
    std::uint64_t age = 0;  ///< Grows with the index and with each attempt, and sizes grow with it.
  };

  /// How to make a word. A table of these stands in for branches, which could not be predicted.
  struct Recipe {
    /// `limit` is that of a narrower type. The last two are random.
    enum Base : std::uint8_t { low, high, zero, constant, recent, limit, small, any };

    Base base = low;
    std::int8_t step = 0;
  };
  using Recipes = std::array<Recipe, 256>;

  RandomChooser(const Subject& subject, engine::Machine& machine, std::uint32_t max_size)
      : subject_(subject), machine_(machine), max_size_(max_size) {}

  [[nodiscard]] const State& state() const { return state_; }
  void set_state(const State& state) { state_ = state; }
  /// Words to try beside the constants of the code. They must stay valid.
  void suggest(std::span<const Word> more_numbers, std::span<const Word> more_addresses) {
    suggested_ = {more_numbers, more_addresses};
    has_suggestions_ = !more_numbers.empty();
  }

  void start_attempt();
  /// Gives the trace a character: some leave out actions, or keep to small numbers.
  void start_trace();
  /// Starts a move. After a rejection, any action may come.
  std::size_t action(bool follows_rejection);

  Word word(const Domain& domain, const engine::DrawSite& site) override;
  std::size_t one_of(std::size_t count, bool is_recursive) override;
  std::size_t size(const Shape& sequence, const engine::DrawSite& site) override;
  std::optional<Word> key(const Shape& shape, const engine::DrawSite& site,
                          std::size_t entry) override;
  std::optional<Word> text(const Shape& shape) override;
  void remember(const Shape& shape, const Word& value) override;

 private:
  static constexpr std::size_t kRemembered = 8;
  enum Sort : std::uint8_t { numbers, addresses, texts };

  static Sort sort_of(const Domain& domain) { return domain.is_address() ? addresses : numbers; }
  void note(Sort sort, const Word& value) {
    engine::copy_limbs(recent_[sort][recent_count_[sort]++ % kRemembered], value);
  }
  Word known(const Domain& domain, const Recipe& recipe, std::uint64_t dice);
  Word random(const Domain& domain, const Recipe& recipe, std::uint64_t dice);
  Word uniform(const Domain& domain);
  std::optional<Word> unusual(const Domain& domain, const engine::DrawSite& site);
  Word element_of_text(const Domain& domain);
  std::optional<Word> instance(const Domain& domain);
  void choose_ceiling();

  const Subject& subject_;
  engine::Machine& machine_;
  std::uint32_t max_size_;
  State state_;
  std::array<const Recipes*, 2> recipes_{};  ///< By sort.
  std::array<std::span<const Word>, 2> suggested_;
  bool has_suggestions_ = false;
  /// The latest values of this attempt, to choose again.
  std::array<std::array<Word, kRemembered>, 3> recent_;
  std::array<std::size_t, 3> recent_count_{};
  unsigned ceiling_ = Word::kBits;            ///< On the bits of most numbers.
  const engine::DrawSite* sizing_ = nullptr;  ///< The input that `elements_left_` is for.
  std::uint64_t elements_left_ = 0;
  std::uint64_t nestings_ = 0;  ///< The variants chosen so far of types that contain themselves.
  std::vector<std::size_t> actions_;  ///< Those of this trace. Some are there several times.
};

}  // namespace cambrian::search
