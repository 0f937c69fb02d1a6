#include "support/hash.h"

#include <cryptopp/keccak.h>

#include <array>

namespace cambrian {

Word keccak256(std::string_view bytes) {
  std::array<CryptoPP::byte, CryptoPP::Keccak_256::DIGESTSIZE> digest{};
  CryptoPP::Keccak_256{}.CalculateDigest(
      digest.data(), reinterpret_cast<const CryptoPP::byte*>(bytes.data()), bytes.size());
  Word value;
  for (const CryptoPP::byte byte : digest) value = value << 8U | byte;
  return value;
}

}  // namespace cambrian
