#include "ir/public_names.h"

#include <fmt/format.h>

#include "support/name_scope.h"

namespace cambrian::ir {
namespace {

constexpr std::string_view kReserved = R"(
  address bool string byte bytes int uint fixed ufixed
  abstract anonymous as assembly break calldata catch constant constructor continue contract delete
  do else emit enum event external fallback false for function hex if immutable import indexed
  interface internal is library mapping memory modifier new override payable pragma private public
  pure receive return returns storage struct throw true try type unchecked unicode using view
  virtual while
  after alias apply auto case copyof default define final implements in inline let macro match
  mutable null of partial promise reference relocatable sealed sizeof static supports switch typedef
  typeof var
  wei gwei ether seconds minutes hours days weeks years
  abi addmod assert block blockhash ecrecover gasleft keccak256 msg mulmod now require revert
  ripemd160 selfdestruct sha256 suicide super this tx
)";

const NameScope& reserved_words() {
  static const NameScope kWords = [] {
    NameScope words;
    words.reserve_words(kReserved);
    for (int bytes = 1; bytes <= 32; ++bytes) {
      words.reserve_words(fmt::format("bytes{0} int{1} uint{1}", bytes, bytes * 8));
    }
    return words;
  }();
  return kWords;
}

/// Such as `ufixed128x18`.
bool is_fixed_point_type(std::string_view name) {
  if (name.starts_with('u')) name.remove_prefix(1);
  if (!name.starts_with("fixed")) return false;
  name.remove_prefix(std::string_view{"fixed"}.size());
  return name.find('x') != std::string_view::npos &&
         name.find_first_not_of("0123456789x") == std::string_view::npos;
}

}  // namespace

std::string public_name(std::string_view name) {
  std::string text{name};
  return reserved_words().is_taken(text) || is_fixed_point_type(name) ? "_" + text : text;
}

}  // namespace cambrian::ir
