#pragma once

#include <span>
#include <string_view>

#include "ir/value.h"

/// The world at the start of a case. It is Foundry's, so that all consumers see the same one.
namespace cambrian::ir {

/// The default sender, which also owns the factory.
inline constexpr Word kTester{0xdd6233d62b3e1496, 0xe102ac3eac297483, 0x7fa9385b, 0};
inline constexpr Word kFactory{0xa1b3d433cc23b72f, 0x98bb3e4dfa0139df, 0x5615deb7, 0};
inline constexpr Word kOrigin{0x83f33e07309d1f38, 0x1f12e6bbf3894d40, 0x1804c8ab, 0};
/// Of the tester and of the origin.
inline constexpr Word kStartingBalance = (Word{1} << 96U) - 1;

/// What a field of the block or the transaction holds until a step sets it.
Word starting_value(ContextField field);

/// False for precompiles above 4, the factory and Foundry's own, which are drawn only by a range.
bool is_plain_account(const Word& address);

/// Off the EVM, an instance's address is a cheap hash of its entity's seed and its identity.
Word address_seed(std::string_view entity_name);
/// A part of the identity that is no word counts as the Keccak hash of its `abi.encode`.
Word instance_address(const Word& seed, std::span<const Word> identity);
Word instance_address(const Module& ir, EntityId entity, std::span<const Value> identity);

/// Foundry's hash of a block: that of its number in decimal, for the 256 before the current one.
Word block_hash(const Word& number, const Word& current);

}  // namespace cambrian::ir
