#include "search/random_chooser.h"

#include "ir/world.h"
#include "support/text.h"

namespace cambrian::search {
namespace {

using Kind = Domain::Kind;

/// Out of 256 choices of a word, how many are of each sort. The rest are uniform.
struct Shares {
  unsigned special;
  unsigned repeated;
  unsigned small;
};
constexpr Shares kEarly{.special = 130, .repeated = 56, .small = 70};
constexpr Shares kLater{.special = 44, .repeated = 26, .small = 76};
/// The moves of a trace have to meet at the same accounts and amounts.
constexpr Shares kNumbersInTrace{.special = 56, .repeated = 48, .small = 96};
constexpr Shares kAddressesInTrace{.special = 88, .repeated = 128, .small = 24};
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
  if (state_.dice.one_in(2)) ceiling_ = state_.dice.pick(kCeilings);
}

void RandomChooser::start_trace() {
  Dice& dice = state_.dice;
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
  if (is_in_text || domain.takes_instances || site.is_duration || state_.age <= kCornerCases) {
    if (const std::optional<Word> value = unusual(domain, site)) return *value;
  }
  Word value = favoured(domain);
  if (domain.kind == Kind::account && !ir::is_plain_account(value)) value = domain.nearest(value);
  note(sort_of(domain), value);
  return value;
}

[[gnu::noinline]] std::optional<Word> RandomChooser::unusual(const Domain& domain,
                                                             const engine::DrawSite& site) {
  constexpr unsigned kBitsOfYears = 27;
  if (domain.kind == Kind::character || domain.kind == Kind::byte) return element_of_text(domain);
  if (site.is_duration && !state_.dice.one_in(4)) {
    return domain.nearest(small(domain, state_.dice.next(), kBitsOfYears));
  }
  if (state_.age == 1) return domain.simplest();
  if (state_.age <= kCornerCases) return domain.nearest(state_.age == 2 ? domain.high : domain.low);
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

Word RandomChooser::favoured(const Domain& domain) {
  const Sort sort = sort_of(domain);
  const Shares& in_trace = sort == numbers ? kNumbersInTrace : kAddressesInTrace;
  const Shares& in_case = state_.age <= kEarlyCases ? kEarly : kLater;
  const Shares& shares = subject_.shapes.move() != nullptr ? in_trace : in_case;
  std::uint64_t dice = state_.dice.next();
  const std::size_t pick = roll(dice, 256);
  // Under a ceiling, few numbers are extreme.
  const bool is_capped = ceiling_ < Word::kBits && sort == numbers;
  Word value;
  if (pick >= shares.special + shares.repeated + shares.small && !is_capped) return uniform(domain);
  if (pick < (is_capped ? shares.special / 2 : shares.special)) {
    value = special(domain, dice);
  } else if (pick < shares.special + shares.repeated && recent_count_[sort] > 0) {
    value = recent_[sort][roll(dice, std::min(recent_count_[sort], kRemembered))];
    // Now and then a number is one off.
    if (sort == numbers && roll(dice, 4) == 0) value = roll(dice, 2) == 0 ? value + 1 : value - 1;
  } else {
    value = small(domain, dice, std::min<std::uint64_t>(ceiling_, 2 * state_.age));
  }
  return domain.holds(value) ? value : uniform(domain);
}

Word RandomChooser::special(const Domain& domain, std::uint64_t dice) const {
  const Sort sort = sort_of(domain);
  std::size_t which = roll(dice, 16);
  std::span<const Word> known = sort == numbers ? subject_.numbers : subject_.addresses;
  if (!suggested_[sort].empty() && roll(dice, 4) != 0) {
    known = suggested_[sort];
    which = 11 + (which / 2);
  }
  const Word& constant = known[roll(dice, known.size())];
  switch (which) {
    case 0:
    case 1: return domain.low;
    case 2:
    case 3: return domain.high;
    case 4: return domain.low + 1;
    case 5: return domain.high - 1;
    case 6: return 0;
    case 7: return 1;
    case 8: return domain.number.is_signed ? -Word{1} : constant;
    // The limits of narrower types, and the values just past them.
    case 9: return low_mask((8U << roll(dice, 6)) - static_cast<unsigned>(roll(dice, 2)));
    case 10: return low_mask((8U << roll(dice, 6)) - static_cast<unsigned>(roll(dice, 2))) + 1;
    case 11: return sort == numbers ? constant + 1 : constant;
    case 12: return sort == numbers ? constant - 1 : constant;
    default: return constant;
  }
}

/// Near the simplest value, at a distance whose number of bits is uniform.
Word RandomChooser::small(const Domain& domain, std::uint64_t dice, unsigned most_bits) {
  const unsigned widest = std::min((domain.high - domain.low).bit_width(), most_bits);
  const Word distance = state_.dice.bits(static_cast<unsigned>(roll(dice, widest + 1)), widest);
  if (!domain.number.is_negative(domain.low)) return domain.low + distance;
  const Word simplest = domain.simplest();
  return simplest == domain.high || roll(dice, 2) == 0 ? simplest - distance : simplest + distance;
}

Word RandomChooser::uniform(const Domain& domain) {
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
