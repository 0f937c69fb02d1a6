#pragma once

#include <string_view>

#include "support/word.h"

namespace cambrian {

Word keccak256(std::string_view bytes);
Word sha256(std::string_view bytes);
Word ripemd160(std::string_view bytes);

/// The address that signed the hash, or zero, as the EVM's precompile gives it.
Word recover_signer(const Word& hash, const Word& v, const Word& r, const Word& s);

}  // namespace cambrian
