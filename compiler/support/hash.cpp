#include "support/hash.h"

#include <cryptopp/keccak.h>
#include <cryptopp/ripemd.h>
#include <cryptopp/sha.h>
#include <secp256k1_recovery.h>

#include <array>

namespace cambrian {
namespace {

const unsigned char* unsigned_data(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

template <class Hash>
Word digest(std::string_view bytes) {
  std::array<char, Hash::DIGESTSIZE> result{};
  Hash{}.CalculateDigest(reinterpret_cast<unsigned char*>(result.data()), unsigned_data(bytes),
                         bytes.size());
  return Word::from_big_endian({result.data(), result.size()});
}

}  // namespace

Word keccak256(std::string_view bytes) { return digest<CryptoPP::Keccak_256>(bytes); }
Word sha256(std::string_view bytes) { return digest<CryptoPP::SHA256>(bytes); }
Word ripemd160(std::string_view bytes) { return digest<CryptoPP::RIPEMD160>(bytes); }

Word recover_signer(const Word& hash, const Word& v, const Word& r, const Word& s) {
  constexpr std::uint64_t kFirstV = 27;
  constexpr unsigned kAddressBits = 160;
  const secp256k1_context* const context = secp256k1_context_static;
  secp256k1_ecdsa_recoverable_signature signature;
  secp256k1_pubkey key;
  if (v - kFirstV > 1 ||
      secp256k1_ecdsa_recoverable_signature_parse_compact(
          context, &signature, unsigned_data(r.big_endian() + s.big_endian()),
          static_cast<int>(v.low() - kFirstV)) == 0 ||
      secp256k1_ecdsa_recover(context, &key, &signature, unsigned_data(hash.big_endian())) == 0) {
    return 0;
  }
  std::array<char, 65> point{};
  std::size_t size = point.size();
  secp256k1_ec_pubkey_serialize(context, reinterpret_cast<unsigned char*>(point.data()), &size,
                                &key, SECP256K1_EC_UNCOMPRESSED);
  // The first byte only names the format.
  return keccak256({point.begin() + 1, point.end()}) & low_mask(kAddressBits);
}

}  // namespace cambrian
