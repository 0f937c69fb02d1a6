#include "solidity/helpers.h"

#include "solidity/spelling.h"
#include "support/text.h"

namespace cambrian::solidity {
namespace {

/// Replaces each `$word` by what `meaning` gives for the word.
std::string expand(std::string_view text,
                   const std::function<std::string(const std::string&)>& meaning) {
  const std::vector<std::string_view> parts = split(text, "$");
  std::string result{parts[0]};
  for (const std::string_view part : std::span{parts}.subspan(1)) {
    const auto* const end = std::ranges::find_if_not(
        part, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; });
    result += meaning({part.begin(), end});
    result.append(end, part.end());
  }
  return result;
}

}  // namespace

std::string add_helper(Unit& unit, const std::string& name, const std::string& overload,
                       const std::function<void(Writer&)>& write) {
  unit.once(fmt::format("{} {}", name, overload), [&](Writer& out) {
    Writer text;
    write(text);
    NameScope scope(&unit.names());
    Map<std::string, std::string> names{{"name", name}};
    out.lines(expand(text.text(), [&](const std::string& word) {
      const auto [entry, is_new] = names.try_emplace(word);
      if (is_new) {
        entry->second = scope.claim(scope.is_taken(word) ? word + '_' : word);
        unit.note_local(entry->second);
      }
      return entry->second;
    }));
  });
  return name;
}

std::string helper(Unit& unit, const std::string& wish, const std::string& overload,
                   const std::function<void(Writer&)>& write) {
  return add_helper(unit, unit.name_for(wish, wish), overload, write);
}

std::string helper(Unit& unit, const std::string& wish, const std::string& overload,
                   std::string_view text, const Fills& fills) {
  return helper(unit, wish, overload, [&](Writer& out) {
    out.lines(expand(text, [&](const std::string& word) {
      const auto fill = std::ranges::find(fills, word, &Fills::value_type::first);
      return fill == fills.end() ? '$' + word : fill->second;
    }));
  });
}

std::string labelled_helper(Unit& unit, std::string_view verb, ir::TypeId type,
                            const std::function<void(Writer&)>& write) {
  const ir::Module& ir = unit.ir();
  // Solidity cannot tell a box from `bytes`, but what is done with one differs.
  const std::string key = ir[type].holds_box ? fmt::to_string(index_of(type)) : type_key(ir, type);
  const std::string label = capitalized(type_label(ir, ir.unboxed(type)));
  return add_helper(
      unit, unit.name_for(fmt::format("{} {}", verb, key), fmt::format("{}{}", verb, label)), "",
      write);
}

std::string revert_helper(Unit& unit) {
  return helper(unit, "revertWith", "", R"(function $name(bytes memory $data) pure {
    assembly ("memory-safe") {
        revert(add($data, 32), mload($data))
    }
})");
}

std::string panic_helper(Unit& unit, Panic panic) {
  return helper(unit, panic == Panic::overflow ? "panicOverflow" : "panicOutOfBounds", "",
                R"sol(function $name() pure {
    $Revert(abi.encodeWithSignature("Panic(uint256)", $Code));
})sol",
                {{"Revert", revert_helper(unit)}, {"Code", fmt::format("{:#x}", index_of(panic))}});
}

std::string log_helper(Unit& unit, std::size_t topics) {
  std::string parameters;
  std::string arguments;
  for (std::size_t i = 0; i < topics; ++i) {
    parameters += fmt::format(", bytes32 $topic{}", i);
    arguments += fmt::format(", $topic{}", i);
  }
  return helper(unit, "writeLog", parameters, [&](Writer& out) {
    const auto function = out.block("function $name(bytes memory $data{})", parameters);
    const auto assembly = out.block(R"(assembly ("memory-safe"))");
    out.line("log{}(add($data, 32), mload($data){})", topics, arguments);
  });
}

std::string code_check_helper(Unit& unit) {
  return helper(
      unit, "withCode", "",
      R"(/// solc leaves this check out of a call with a result, which a precompile would answer.
function $name(address $target) view returns (address) {
    require($target.code.length != 0);
    return $target;
})");
}

std::string raw_call_helper(Unit& unit, bool is_static) {
  return helper(unit, is_static ? "readContract" : "callContract", "",
                R"(function $name(address $target, bytes memory $data$Rest returns (bytes memory) {
    require($target.code.length != 0);
    (bool $succeeded, bytes memory $reply) = $target.$Call($data);
    if (!$succeeded) $Revert($reply);
    return $reply;
})",
                {{"Rest", is_static ? ") view" : ", uint256 $value)"},
                 {"Call", is_static ? "staticcall" : "call{value: $value}"},
                 {"Revert", revert_helper(unit)}});
}

std::string transfer_helper(Unit& unit) {
  return helper(unit, "transferTo", "",
                R"(function $name(address $target, uint256 $value, bytes memory $data) {
    (bool $succeeded,) = $target.call{value: $value}($data);
    require($succeeded, $Message);
})",
                {{"Message", quote(ir::failure_message(ir::Failure::Kind::transfer_failed))}});
}

}  // namespace cambrian::solidity
