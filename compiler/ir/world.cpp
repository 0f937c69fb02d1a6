#include "ir/world.h"

#include "ir/abi.h"
#include "support/hash.h"

namespace cambrian::ir {
namespace {

constexpr Word kCheatcodes{0x9d68f67f5b1dd12d, 0xcfa91a80626ff398, 0x7109709e, 0};
constexpr Word kConsole{0x736f6c652e6c6f67, 0x636f6e, 0x0, 0};
constexpr Word kCreate2Deployer{0xa78fbf26c0b4956c, 0x47b379578588920c, 0x4e59b448, 0};

/// Must match `Address.mix` in runtime/lean/Chain.lean.
Word mix(const Word& word) {
  constexpr Word kOdd{0xf86c6a11d0c18e95, 0x1082276bf3a27251, 0xf39cc0605cedc834,
                      0x9e3779b97f4a7c15};
  const Word product = word * kOdd;
  return (product ^ product >> 128U) * kOdd;
}

}  // namespace

Word starting_value(ContextField field) {
  constexpr Word kFoundryChain = 31337;
  constexpr Word kFoundryGasLimit = 1U << 30U;
  switch (field) {
    case ContextField::timestamp:
    case ContextField::block_number:
    case ContextField::blob_base_fee: return 1;
    case ContextField::gas_left: return kFoundryGasLimit;
    case ContextField::chain_id: return kFoundryChain;
    case ContextField::origin: return kOrigin;
    default: return 0;
  }
}

bool is_plain_account(const Word& address) {
  if (address.fits_limb()) {
    return address.low() <= 4 || (address.low() > 0x11 && address.low() != 0x100);
  }
  return address != kFactory && address != kCheatcodes && address != kConsole &&
         address != kCreate2Deployer;
}

Word address_seed(std::string_view entity_name) { return keccak256(entity_name); }

Word instance_address(const Word& seed, std::span<const Word> identity) {
  Word hash = seed;
  for (const Word& word : identity) hash = mix(hash ^ word);
  // The top bit keeps it clear of zero and of the small addresses that tests use.
  return hash >> (Word::kBits - kAddressBits) | Word{1} << (kAddressBits - 1U);
}

Word instance_address(const Module& ir, EntityId entity, std::span<const Value> identity) {
  std::vector<Word> words;
  for (const MemberId member : ir[entity].identity) {
    const TypeId type = ir[member].type;
    const std::span<const Value> part = identity.subspan(words.size(), 1);
    words.push_back(ir[type].is_word() ? part[0].word : keccak256(encode(ir, {&type, 1}, part)));
  }
  return instance_address(address_seed(ir[entity].name), words);
}

Word block_hash(const Word& number, const Word& current) {
  constexpr Word kBlocksKept = 256;
  return number < current && current - number <= kBlocksKept ? keccak256(number.decimal()) : Word{};
}

}  // namespace cambrian::ir
