#include "solidity/spelling.h"

#include <fmt/format.h>

#include "support/hash.h"
#include "support/text.h"

namespace cambrian::solidity {

std::string quote(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c >= ' ' && c <= '~' ? std::string{c}
                                    : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return fmt::format("\"{}\"", replace_all(escaped, "SPDX-License", "SPDX\\x2dLicense"));
}

std::string comment(std::string_view text) {
  std::string safe = replace_all(printable(text), "@", "(at)");
  safe = replace_all(safe, "SPDX-License", "SPDX License");
  return replace_all(safe, "forge-config", "forge config");
}

std::string address_literal(const Word& address) {
  if (address.fits_limb())
    return fmt::format("address({}{})", address.is_zero() ? "" : "0x", address.hex());
  // Solidity demands the mixed-case checksum of EIP-55.
  std::string digits = address.hex(ir::kAddressBits / 4);
  const std::string hash = keccak256(digits).hex(Word::kBits / 4);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] >= 'a' && hash[i] >= '8') digits[i] = static_cast<char>(digits[i] - 'a' + 'A');
  }
  return "0x" + digits;
}

std::string integer_type(IntType number) {
  return fmt::format("{}int{}", number.is_signed ? "" : "u", number.bits);
}

std::string abi_type(const ir::Module& ir, ir::TypeId type) {
  if (type == ir::kBool) return "bool";
  return ir[type].kind == ir::TypeKind::address ? "address" : integer_type(ir[type].number);
}

}  // namespace cambrian::solidity
