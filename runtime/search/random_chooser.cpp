#include "search/random_chooser.h"

#include <set>

#include "ir/walk.h"
#include "ir/world.h"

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
constexpr std::uint64_t kEarlyCases = 32;

/// The first cases put every input at its simplest value, then its upper end, then its lower end.
constexpr std::uint64_t kCornerCases = 3;

std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) {
  const DoubleLimb product = DoubleLimb{a} * b;
  return static_cast<std::uint64_t>(product) ^
         static_cast<std::uint64_t>(product >> Word::kLimbBits);
}

/// Takes a number below `limit` from the low 16 bits of `dice`, and moves on to the next 16.
std::size_t roll(std::uint64_t& dice, std::size_t limit) {
  constexpr unsigned kRollBits = 16;
  const std::uint64_t part = dice & ((1U << kRollBits) - 1);
  dice >>= kRollBits;
  return (part * limit) >> kRollBits;
}

}  // namespace

Dictionary::Dictionary(const ir::Module& ir, const ir::Case& test) {
  std::set<Word> found_numbers{2};
  std::set<Word> found_addresses{ir::kTester};
  for (const ir::ExprId root : ir::reach_of(ir, test).roots) {
    ir::walk(ir, root, [&](const ir::Expr& expr) {
      const auto* const literal = expr.as<ir::Literal>();
      const auto* const named = expr.as<ir::ConstantRef>();
      if (literal == nullptr && named == nullptr) return;
      const bool is_address = ir[expr.type].kind == ir::TypeKind::address;
      (is_address ? found_addresses : found_numbers)
          .insert(literal != nullptr ? literal->value : ir[named->constant].value);
    });
  }
  numbers.assign(found_numbers.begin(), found_numbers.end());
  addresses.assign(found_addresses.begin(), found_addresses.end());
}

/// The wyrand generator: small, and quick to seed for every case.
std::uint64_t RandomChooser::next() {
  state_ += 0xa0761d6478bd642f;
  return fold_product(state_, state_ ^ 0xe7037ed1a0b428db);
}

std::uint64_t RandomChooser::below(std::uint64_t limit) {
  return static_cast<std::uint64_t>((DoubleLimb{next()} * limit) >> Word::kLimbBits);
}

/// `count` random bits. The test is on `widest`, which stays the same and so is predicted.
Word RandomChooser::bits(unsigned count, unsigned widest) {
  if (widest <= Word::kLimbBits) return next() & low_mask(count).low();
  return Word{next(), next(), next(), next()} & low_mask(count);
}

void RandomChooser::start_case(std::uint64_t index) {
  state_ = seed_ ^ fold_product(index + 1, 0x9e3779b97f4a7c15);
  state_ = next();
  age_ = index;
}

[[gnu::flatten]] Word RandomChooser::choose(const Domain& domain, const Position& position) {
  if (domain.kind == Kind::size) return size(position);
  if (position.entry) return key(domain, position, *position.entry);
  Word value = word(domain);
  if (domain.kind == Kind::account && !ir::is_plain_account(value)) value = domain.nearest(value);
  const std::size_t sort = domain.kind == Kind::number ? 0 : 1;
  recent_[sort][recent_count_[sort]++ % kRemembered] = value;
  return value;
}

Word RandomChooser::word(const Domain& domain) {
  if (age_ <= kCornerCases) [[unlikely]] {
    if (age_ == 1) return domain.simplest();
    return age_ == 2 ? domain.high : domain.low;
  }
  const Shares& shares = age_ <= kEarlyCases ? kEarly : kLater;
  std::uint64_t dice = next();
  const std::size_t sort = domain.kind == Kind::number ? 0 : 1;
  const std::size_t pick = roll(dice, 256);
  Word value;
  if (pick >= shares.special + shares.repeated + shares.small) return uniform(domain);
  if (pick < shares.special) {
    value = special(domain, dice);
  } else if (pick < shares.special + shares.repeated && recent_count_[sort] > 0) {
    value = recent_[sort][roll(dice, std::min(recent_count_[sort], kRemembered))];
    // Now and then a number is one off.
    if (sort == 0 && roll(dice, 4) == 0) value = roll(dice, 2) == 0 ? value + 1 : value - 1;
  } else {
    value = small(domain, dice);
  }
  return domain.holds(value) ? value : uniform(domain);
}

Word RandomChooser::special(const Domain& domain, std::uint64_t dice) const {
  const std::vector<Word>& known =
      domain.kind == Kind::number ? dictionary_.numbers : dictionary_.addresses;
  const std::size_t which = roll(dice, 16);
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
    case 11: return constant + 1;
    case 12: return constant - 1;
    default: return constant;
  }
}

/// Near the simplest value, at a distance whose number of bits is uniform.
Word RandomChooser::small(const Domain& domain, std::uint64_t dice) {
  const unsigned widest = std::min<std::uint64_t>((domain.high - domain.low).bit_width(), 2 * age_);
  const Word distance = bits(static_cast<unsigned>(roll(dice, widest + 1)), widest);
  if (!domain.number.is_negative(domain.low)) return domain.low + distance;
  const Word simplest = domain.simplest();
  return simplest == domain.high || roll(dice, 2) == 0 ? simplest - distance : simplest + distance;
}

Word RandomChooser::uniform(const Domain& domain) {
  const Word span = domain.high - domain.low;
  if (span.fits_limb()) return domain.low + (span.low() + 1 == 0 ? next() : below(span.low() + 1));
  const unsigned width = span.bit_width();
  Word offset = bits(width, width);
  while (offset > span) offset = bits(width, width);
  return domain.low + offset;
}

/// Mostly enough entries for the likely keys and a few more, and now and then many.
Word RandomChooser::size(const Position& position) {
  if (position.site.input != current_input_) {
    current_input_ = position.site.input;
    // Nested maps share this, so that their sizes do not multiply.
    entries_left_ = 2 * std::uint64_t{max_size_};
  }
  const std::uint64_t likely = position.site.likely_keys.size();
  const std::uint64_t limit =
      std::min({std::uint64_t{max_size_}, likely + 1 + (age_ / 2), entries_left_,
                std::uint64_t{engine::kMostMapEntries} / 16});
  std::uint64_t dice = next();
  std::uint64_t chosen = 0;
  switch (age_ == 1 ? 0 : roll(dice, 32)) {
    case 0:
    case 1:
    case 2:
    case 3: break;
    case 4: chosen = limit; break;
    case 5:
    case 6: chosen = below(limit + 1); break;
    default:
      chosen =
          std::min(limit, (roll(dice, 4) == 0 ? roll(dice, likely + 1) : likely) + roll(dice, 3));
  }
  entries_left_ -= chosen;
  return chosen;
}

Word RandomChooser::key(const Domain& domain, const Position& position, std::size_t entry) {
  const engine::Registers& likely = position.site.likely_keys;
  if (entry < likely.size() && below(8) != 0) {
    const Word& suggested = position.machine[likely[(age_ + entry) % likely.size()]];
    if (domain.holds(suggested)) return suggested;
  }
  // Favoured values repeat, which would keep a large map from growing.
  return entry < kRemembered ? word(domain) : uniform(domain);
}

}  // namespace cambrian::search
