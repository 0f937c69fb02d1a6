#pragma once

#include <string_view>

#include "support/word.h"

namespace cambrian {

Word keccak256(std::string_view bytes);

}  // namespace cambrian
