#include "solidity/dispatch.h"

#include "solidity/spelling.h"

namespace cambrian::solidity {

using ir::Mutability;

void normalize_parameters(Body& body, const std::vector<ir::Local>& parameters, const Codes& codes,
                          const std::vector<bool>& is_unused) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (i < is_unused.size() && is_unused[i]) continue;
    const Code code = normalized(body.unit(), parameters[i].type, codes[i]);
    if (code.text != codes[i].text) body.statement(code);
  }
}

Codes decode_arguments(Body& body, const std::string& callee,
                       const std::vector<ir::Local>& parameters, const Code& data, bool are_read) {
  if (parameters.empty()) return {};
  const Row row = row_of(body.unit(), callee, parameters);
  const Code all = body.declare({.name = "args", .type = row.type, .in_memory = true},
                                decoded(body.unit(), row, data));
  if (!are_read) body.ignore(all);
  return map_each(row.fields, [&](const std::string& field) { return all.dot(field); });
}

void Dispatch::write(Writer& out, const External& function, const std::vector<bool>& is_unused,
                     const BodyWriter& body) {
  const bool is_wide = function.is_wide(unit_.ir());
  const BodyWriter whole = [&](Body& inner, const Codes& parameters) {
    inner.reply_as({.is_spread = function.spreads_result, .is_encoded = is_wide});
    normalize_parameters(inner, function.parameters, parameters, is_unused);
    body(inner, parameters);
  };
  if (is_wide) {
    write_wide(out, function, is_unused.empty() || contains(is_unused, false), whole);
    return;
  }
  write_function(out, unit_, surroundings_,
                 {.name = function.name,
                  .parameters = variables_of(unit_, function.parameters),
                  .attributes = fmt::format("external{}", function.modifier()),
                  .results = function.results(unit_),
                  .is_unused = is_unused},
                 whole);
}

void Dispatch::write_wide(Writer& out, const External& function, bool reads_arguments,
                          const BodyWriter& body) {
  wide_.push_back(function);
  Signature signature{.name = function.name, .attributes = "private"};
  if (function.mutability != Mutability::payable) signature.attributes += function.modifier();
  if (function.result) signature.results = {bytes_named("")};
  write_function(out, unit_, surroundings_, signature, [&](Body& inner, const Codes& /*none*/) {
    body(inner, decode_arguments(inner, function.name, function.parameters,
                                 {.text = "msg.data[4:]", .depth = 4}, reads_arguments));
  });
}

void Dispatch::write_branches(Writer& out, const std::string& reply, bool is_payable) {
  for (const External& function : wide_) {
    if (&function != wide_.data()) out.between(fmt::format("}} else if ({}) {{", match(function)));
    if (is_payable && function.mutability != Mutability::payable)
      out.line("require(msg.value == 0);");
    out.line("{}{}();", function.result ? reply + " = " : "", function.name);
  }
}

std::string Dispatch::match(const External& function) const {
  return fmt::format("msg.sig == bytes4(keccak256({}))", quote(function.signature(unit_.ir())));
}

void Dispatch::write_fallback(Writer& out, const Otherwise& otherwise, bool has_receive) {
  if (wide_.empty() && otherwise.function.empty()) return;
  const bool is_payable =
      otherwise.is_payable || std::ranges::any_of(wide_, [](const External& function) {
        return function.mutability == Mutability::payable;
      });
  const auto write_otherwise = [&] {
    if (otherwise.function.empty()) {
      out.line("revert();");
      return;
    }
    if (is_payable && !otherwise.is_payable) out.line("require(msg.value == 0);");
    out.line("{}();", otherwise.function);
  };
  if (is_payable && !has_receive) {
    out.gap();
    const auto receive = out.block("receive() external payable");
    write_otherwise();
  }
  out.gap();
  const std::string_view modifier = is_payable ? " payable" : "";
  if (wide_.empty()) {
    const auto fallback = out.block("fallback() external{}", modifier);
    write_otherwise();
    return;
  }
  out.line("/// Serves the functions whose parameters or results do not fit on solc's stack.");
  const std::string reply = Body(unit_, surroundings_, false).claim("reply");
  const bool replies = std::ranges::any_of(
      wide_, [](const External& function) { return function.result.has_value(); });
  const auto fallback =
      replies ? out.block("fallback(bytes calldata) external{} returns (bytes memory {})", modifier,
                          reply)
              : out.block("fallback() external{}", modifier);
  const auto choice = out.block("if ({})", match(wide_[0]));
  write_branches(out, reply, is_payable);
  out.between("} else {");
  write_otherwise();
}

}  // namespace cambrian::solidity
