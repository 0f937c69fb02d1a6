#include "search/random_chooser.h"

#include "ir/world.h"
#include "support/text.h"

namespace cambrian::search {
namespace {

using Kind = Domain::Kind;

using Recipe = RandomChooser::Recipe;
using Recipes = RandomChooser::Recipes;

/// How many recipes are of each sort. The rest are uniform.
constexpr Recipes recipes(unsigned special, unsigned repeated, unsigned small, bool is_number) {
  constexpr auto kSpecial = std::to_array<Recipe>({{Recipe::low},
                                                   {Recipe::constant},
                                                   {Recipe::high},
                                                   {Recipe::zero},
                                                   {Recipe::constant},
                                                   {Recipe::zero, 1},
                                                   {Recipe::limit},
                                                   {Recipe::constant, 1},
                                                   {Recipe::high},
                                                   {Recipe::low},
                                                   {Recipe::constant, -1},
                                                   {Recipe::high, -1},
                                                   {Recipe::limit, 1},
                                                   {Recipe::low, 1},
                                                   {Recipe::constant},
                                                   {Recipe::zero, -1}});
  constexpr auto kRepeatedSteps = std::to_array<std::int8_t>({0, 0, 1, 0, 0, 0, -1, 0});
  Recipes all;
  for (unsigned i = 0; i < all.size(); ++i) {
    Recipe& recipe = all[i] = {Recipe::any};
    if (i < special) {
      recipe = kSpecial[i % kSpecial.size()];
      if (!is_number && recipe.step != 0 && recipe.base != Recipe::low) recipe = {Recipe::constant};
    } else if (i < special + repeated) {
      recipe = {Recipe::recent,
                is_number ? kRepeatedSteps[i % kRepeatedSteps.size()] : std::int8_t{}};
    } else if (i < special + repeated + small) {
      recipe = {Recipe::small};
    }
  }
  return all;
}

/// For numbers and for addresses.
constexpr std::array kEarly{recipes(130, 56, 70, true), recipes(130, 56, 70, false)};
constexpr std::array kLater{recipes(44, 26, 76, true), recipes(44, 26, 76, false)};
/// The moves of a trace have to meet at the same accounts and amounts.
constexpr std::array kInTrace{recipes(56, 48, 96, true), recipes(88, 128, 24, false)};
/// Under a ceiling, few numbers are extreme.
constexpr Recipes kCapped = recipes(24, 56, 176, true);
constexpr std::uint64_t kEarlyCases = 32;

/// The first cases put every input at its simplest value, then its upper end, then its lower end.
constexpr std::uint64_t kCornerCases = 3;

/// Takes a number below `limit` from the low 16 bits of `dice`, and moves on to the next 16.
std::size_t roll(std::uint64_t& dice, std::size_t limit) {
  constexpr unsigned kRollBits = 16;
  const std::uint64_t part = dice & ((1U << kRollBits) - 1);
  dice >>= kRollBits;
  return (part * limit) >> kRollBits;
}

}  // namespace

void RandomChooser::choose_ceiling() {
  static constexpr auto kCeilings = std::to_array<unsigned>({2, 4, 8, 12, 20, 32, 64, 90});
  if (state_.dice.one_in(2)) return;
  ceiling_ = state_.dice.pick(kCeilings);
  recipes_[numbers] = &kCapped;
}

void RandomChooser::start_attempt() {
  ++state_.age;
  recent_count_ = {};
  sizing_ = nullptr;
  nestings_ = 0;
  ceiling_ = Word::kBits;
  const auto& usual = state_.age <= kEarlyCases ? kEarly : kLater;
  recipes_ = {&usual[numbers], &usual[addresses]};
}

void RandomChooser::start_trace() {
  Dice& dice = state_.dice;
  recipes_ = {&kInTrace[numbers], &kInTrace[addresses]};
  choose_ceiling();
  actions_.clear();
  if (dice.one_in(2)) return;
  for (std::size_t action = 0; action < subject_.test.actions.size(); ++action) {
    static constexpr auto kWeights = std::to_array<std::size_t>({0, 0, 1, 1, 1, 4});
    actions_.insert(actions_.end(), dice.pick(kWeights), action);
  }
}

std::size_t RandomChooser::action(bool follows_rejection) {
  ++state_.age;
  sizing_ = nullptr;
  nestings_ = 0;
  if (follows_rejection || actions_.empty()) return state_.dice.below(subject_.test.actions.size());
  return state_.dice.pick(actions_);
}

[[gnu::flatten]] Word RandomChooser::word(const Domain& domain, const engine::DrawSite& site) {
  const bool is_in_text = domain.kind == Kind::character || domain.kind == Kind::byte;
  if (is_in_text || domain.takes_instances || site.is_duration || state_.age <= kCornerCases ||
      has_suggestions_) {
    if (const std::optional<Word> value = unusual(domain, site)) return *value;
  }
  const Sort sort = sort_of(domain);
  const std::uint64_t dice = state_.dice.next();
  const Recipe& recipe = (*recipes_[sort])[dice >> 56U];
  Word value =
      recipe.base < Recipe::small ? known(domain, recipe, dice) : random(domain, recipe, dice);
  note(sort, value);
  return value;
}

[[gnu::noinline]] std::optional<Word> RandomChooser::unusual(const Domain& domain,
                                                             const engine::DrawSite& site) {
  constexpr unsigned kBitsOfYears = 27;
  Dice& dice = state_.dice;
  if (domain.kind == Kind::character || domain.kind == Kind::byte) return element_of_text(domain);
  if (site.is_duration && !dice.one_in(4)) return domain.nearest(dice.of_any_width(kBitsOfYears));
  if (state_.age == 1) return domain.simplest();
  if (state_.age <= kCornerCases) return domain.nearest(state_.age == 2 ? domain.high : domain.low);
  const std::span<const Word> suggested = suggested_[sort_of(domain)];
  if (!suggested.empty() && dice.one_in(4)) {
    const bool is_exact = domain.is_address() || !dice.one_in(4);
    const Word value = dice.pick(suggested) + (is_exact ? Word{} : Word{dice.below(3)} - 1);
    if (domain.nearest(value) == value) return value;
  }
  return domain.takes_instances ? instance(domain) : std::nullopt;
}

std::optional<Word> RandomChooser::instance(const Domain& domain) {
  const std::vector<engine::Instance>& all = machine_.world().state().instances;
  if (all.empty() || state_.dice.below(8) >= (domain.entity ? 7U : 1U)) return std::nullopt;
  const std::size_t first = state_.dice.below(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const engine::Instance& candidate = all[(first + i) % all.size()];
    if (candidate.entity == domain.entity) return candidate.address;
  }
  return all[first].address;
}

Word RandomChooser::element_of_text(const Domain& domain) {
  Dice& dice = state_.dice;
  const std::vector<std::string>& known = subject_.program.texts;
  switch (dice.below(8)) {
    case 0: return domain.nearest(dice.one_in(2) ? dice.of_any_width(20) : dice.below(256));
    case 1: return domain.kind == Kind::byte ? dice.below(256) : ' ' + dice.below('~' - ' ' + 1);
    case 2:
      if (!known.empty()) return static_cast<unsigned char>(dice.pick(dice.pick(known)));
      [[fallthrough]];
    case 3: return '0' + dice.below(10);
    case 4: return domain.kind == Kind::byte ? dice.below(2) * 0xff : 'a' + dice.below(26);
    case 5: return domain.kind == Kind::byte ? dice.below(256) : 'a' + dice.below(3);
    default: return ' ' + dice.below('~' - ' ' + 1);
  }
}

[[gnu::noinline]] Word RandomChooser::known(const Domain& domain, const Recipe& recipe,
                                            std::uint64_t dice) {
  static constexpr Word kZero;
  const Sort sort = sort_of(domain);
  const auto one_of = [rolled = roll(dice, 1U << 16U)](std::size_t count) {
    return rolled * count >> 16U;
  };
  const std::span<const Word> constants = sort == numbers ? subject_.numbers : subject_.addresses;
  const std::size_t remembered = std::min(recent_count_[sort], kRemembered);
  const Word* const constant = &constants[one_of(constants.size())];
  const std::array bases{&domain.low,
                         &domain.high,
                         &kZero,
                         constant,
                         remembered > 0 ? &recent_[sort][one_of(remembered)] : constant,
                         &low_mask((8U << (one_of(12) / 2)) - (one_of(12) % 2))};
  const auto step = static_cast<std::uint64_t>(std::int64_t{recipe.step});
  const auto sign = static_cast<std::uint64_t>(std::int64_t{recipe.step} >> 1U);
  const Word value = *bases[recipe.base] + Word{step, sign, sign, sign};
  if (!domain.holds(value)) return uniform(domain);
  return domain.kind == Kind::account && !ir::is_plain_account(value) ? domain.nearest(value)
                                                                      : value;
}

/// Near the simplest value, at a distance whose number of bits is uniform, or anywhere.
Word RandomChooser::random(const Domain& domain, const Recipe& recipe, std::uint64_t dice) {
  const auto offset_of = [&](unsigned widest) {
    const auto most = std::min<std::uint64_t>({widest, ceiling_, 2 * state_.age});
    const std::array<std::size_t, 2> widths{roll(dice, most + 1), widest};
    return state_.dice.bits(static_cast<unsigned>(widths[recipe.base - Recipe::small]),
                            domain.number.bits);
  };
  if (domain.is_whole) {
    const Word value = offset_of(domain.number.bits);
    // Random bits do not hit an account that is not plain, unless they are few.
    const bool is_low = (value.limbs[0] >> 16U | value.limbs[1] | value.limbs[2]) == 0;
    return domain.kind == Kind::account && is_low ? domain.nearest(value) : value;
  }
  const Word span = domain.high - domain.low;
  const unsigned widest = span.bit_width();
  Word offset = offset_of(widest);
  // What is past the end loses its top bit.
  offset = offset & low_mask(widest - static_cast<unsigned>(offset > span));
  if (!domain.number.is_negative(domain.low) || recipe.base == Recipe::any)
    return domain.low + offset;
  const Word simplest = domain.simplest();
  const Word value =
      simplest == domain.high || roll(dice, 2) == 0 ? simplest - offset : simplest + offset;
  return domain.holds(value) ? value : uniform(domain);
}

[[gnu::noinline]] Word RandomChooser::uniform(const Domain& domain) {
  Dice& dice = state_.dice;
  const Word span = domain.high - domain.low;
  if (span.fits_limb()) {
    return domain.low + (span.low() + 1 == 0 ? dice.next() : dice.below(span.low() + 1));
  }
  const unsigned width = span.bit_width();
  Word offset = dice.bits(width, width);
  while (offset > span) offset = dice.bits(width, width);
  return domain.low + offset;
}

std::size_t RandomChooser::one_of(std::size_t count, bool is_recursive) {
  constexpr std::uint64_t kMostNestings = 24;
  if (state_.age <= kCornerCases && (state_.age != 2 || !is_recursive)) {
    return state_.age == 2 ? count - 1 : 0;
  }
  if (!is_recursive) return state_.dice.below(count);
  // The first variant is that of the default, and so it ends.
  if (nestings_++ >= kMostNestings) return 0;
  return state_.dice.below(count);
}

/// A map mostly has the likely keys and a few more. Any sequence is now and then long.
std::size_t RandomChooser::size(const Shape& sequence, const engine::DrawSite& site) {
  constexpr std::uint64_t kLongest = 1U << 16U;
  if (&site != sizing_) {
    sizing_ = &site;
    // Nested sequences share this, so that their sizes do not multiply.
    elements_left_ = 2 * std::uint64_t{max_size_};
    if (sequence.kind == Shape::Kind::vector && subject_.shapes.move() == nullptr) choose_ceiling();
  }
  const bool is_map = sequence.kind == Shape::Kind::map;
  const std::uint64_t likely = is_map ? site.likely_keys.size() : 0;
  const std::uint64_t limit =
      std::min({std::uint64_t{max_size_}, likely + 1 + (state_.age / 2), elements_left_, kLongest});
  std::uint64_t dice = state_.dice.next();
  const std::size_t pick = state_.age == 1 ? 0 : roll(dice, 32);
  std::uint64_t chosen = 0;
  if (pick > 6) {
    const std::uint64_t usual = roll(dice, 4) == 0 ? roll(dice, likely + 1) : likely;
    chosen = std::min(limit, is_map ? usual + roll(dice, 3) : 1 + roll(dice, pick > 20 ? 10 : 4));
  } else if (pick > 3) {
    chosen = pick == 4 ? limit : state_.dice.below(limit + 1);
  }
  elements_left_ -= chosen;
  return chosen;
}

std::optional<Word> RandomChooser::key(const Shape& shape, const engine::DrawSite& site,
                                       std::size_t entry) {
  const bool is_word = shape.kind == Shape::Kind::word;
  const std::size_t count = site.likely_keys.size();
  if (entry < count && !state_.dice.one_in(8)) {
    const std::size_t which = (state_.age + entry) % count;
    const Word& likely = machine_[site.likely_keys[which]];
    const ir::TypeId type = site.likely_types[which];
    if (is_word ? subject_.ir[type].is_word() && shape.domain.holds(likely) : type == shape.type) {
      return likely;
    }
  }
  // Favoured values repeat, which would keep a large map from growing.
  return is_word && entry >= kRemembered ? std::optional{uniform(shape.domain)} : std::nullopt;
}

std::optional<Word> RandomChooser::text(const Shape& shape) {
  Dice& dice = state_.dice;
  const std::size_t constants = subject_.program.texts.size();
  const std::size_t recent = std::min(recent_count_[texts], kRemembered);
  const std::uint64_t pick = state_.age == 1 ? 0 : dice.below(8);
  Word handle;
  if (pick >= 6 && recent > 0) handle = recent_[texts][dice.below(recent)];
  if ((pick == 4 || pick == 5) && constants > 0) handle = 1 + dice.below(constants);
  const bool fits =
      shape.type != ir::kString || !find_invalid_utf8(machine_.heap().text(handle.low()));
  return !handle.is_zero() && fits ? std::optional{handle} : std::nullopt;
}

void RandomChooser::remember(const Shape& shape, const Word& value) {
  if (shape.kind == Shape::Kind::text) note(texts, value);
  if (shape.kind != Shape::Kind::word || shape.type == ir::kInvalid) return;
  // The address of an instance must not find its way into an input that takes none.
  const std::vector<engine::Instance>& all = machine_.world().state().instances;
  if (!shape.domain.is_address() ||
      std::ranges::find(all, value, &engine::Instance::address) == all.end()) {
    note(sort_of(shape.domain), value);
  }
}

}  // namespace cambrian::search
