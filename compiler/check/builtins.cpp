#include "check/builtins.h"

#include <array>

#include "support/text.h"

namespace cambrian::check {
namespace {

using ir::Op;

constexpr auto kPaths = std::to_array<std::string_view>({
    "std::math::min",       "std::math::max",       "std::math::minmax",    "std::math::clamp",
    "std::math::abs",       "std::math::sign",      "std::math::divmod",    "std::math::divc",
    "std::math::divr",      "std::math::muldiv",    "std::math::muldivmod", "std::math::pow",
    "std::math::modpow2",   "std::str::format",     "std::str::parse_u8",   "std::str::parse_u16",
    "std::str::parse_u32",  "std::str::parse_u64",  "std::str::parse_u128", "std::str::parse_U256",
    "std::str::parse_i8",   "std::str::parse_i16",  "std::str::parse_i32",  "std::str::parse_i64",
    "std::str::parse_i128", "std::str::parse_uint", "std::str::parse_int",  "std::crypto::sha256",
    "evm::keccak256",       "evm::keccak256Packed", "evm::sha256",          "evm::ripemd160",
    "evm::ecrecover",       "evm::balance",         "evm::blockhash",
});

ExprId parse_number(const BuiltinCall& call) {
  Context& c = call.checker.context();
  if (call.given.size() != 1 && !call.has_arguments(2)) return c.invalid();
  std::string_view name = call.last_name().substr(std::string_view{"parse_"}.size());
  if (name.ends_with("int")) name = name == "int" ? "i64" : "u64";
  const TypeId type = find_type(c, {.text = name}, c.top).value_or(ir::kInvalid);
  ir::Exprs operands{
      call.checker.check(call.given[0],
                         {.type = ir::kString, .code = call.checker.mismatch_code()}),
      call.given.size() == 1 ? c.ir.literal(ir::kU256, 10) : call.unsigned_argument(1)};
  if (c.any_invalid(operands)) return c.invalid();
  return c.ir.add(ir::Primitive{Op::parse}, std::move(operands), c.ir.types.option(type),
                  call.span);
}

bool can_encode(const ir::Module& ir, const ir::Type& type, Op how) {
  if (how == Op::encode) return !type.holds_map && !type.holds_box;
  return type.is_word() || type.is_text() ||
         (type.kind == ir::TypeKind::vector && ir[type.value].is_word());
}

/// Hashes the arguments, encoded or packed.
ExprId digest(const BuiltinCall& call, Op hash, Op how) {
  Context& c = call.checker.context();
  if (call.given.empty() && !call.has_arguments(1)) return c.invalid();
  ir::Exprs values = map_each(call.given, [&](const ast::Expr* given) {
    const ExprId written = call.checker.infer(given);
    const ExprId value = with_default_type(c, written);
    // An untyped number takes a whole word, even if it is negative.
    if (how == Op::pack && c.ir.type_of(written) == ir::kUntyped &&
        c.type_of(value).number.is_signed)
      return c.ir.primitive(Op::encode, {value}, given->span);
    if (c.is_invalid(value) || can_encode(c.ir, c.type_of(value), how)) return value;
    c.diags.error(call.checker.mismatch_code(), given->span, "`{}` cannot hash {}",
                  call.callee.text, c.describe(c.ir.type_of(value)));
    return c.invalid();
  });
  if (c.any_invalid(values)) return c.invalid();
  const bool is_raw = how == Op::pack && values.size() == 1 && c.type_of(values[0]).is_text();
  const ExprId bytes = is_raw ? c.ir.convert(values[0], ir::kBytes)
                              : c.ir.primitive(how, std::move(values), call.span);
  return c.ir.primitive(hash, {bytes}, call.span);
}

ExprId sha256_bytes(const BuiltinCall& call) {
  Context& c = call.checker.context();
  if (!call.has_arguments(1)) return c.invalid();
  ExprId bytes = call.checker.infer(call.given[0]);
  if (c.ir.type_of(bytes) == ir::kString) bytes = c.ir.convert(bytes, ir::kBytes);
  bytes = coerce(c, bytes, {.type = ir::kBytes, .code = call.checker.mismatch_code()});
  if (c.is_invalid(bytes)) return bytes;
  return c.ir.primitive(Op::pack, {c.ir.primitive(Op::sha256, {bytes}, call.span)}, call.span);
}

ExprId with_slots(const BuiltinCall& call, Op op, const std::vector<TypeId>& types) {
  ExprChecker& checker = call.checker;
  const auto operands = checker.arguments(call.given, types, call.callee, checker.call_codes());
  if (!operands || (op != Op::ecrecover && !checker.allow_impure(call.span))) {
    return checker.context().invalid();
  }
  return checker.context().ir.primitive(op, *operands, call.span);
}

}  // namespace

bool BuiltinCall::has_arguments(std::size_t count) const {
  return checker.context().has_arguments("V78", callee, count, given.size());
}

ExprId BuiltinCall::unsigned_argument(std::size_t position) const {
  Context& c = checker.context();
  const ExprId value = checker.infer(given[position]);
  if (!c.type_of(value).number.is_signed) {
    return coerce(c, value, {.type = ir::kU256, .code = checker.mismatch_code()});
  }
  c.diags.error("V69", given[position]->span, "this argument of `{}` must be unsigned", callee.text)
      .help("convert it with `as`");
  return c.invalid();
}

std::span<const std::string_view> builtin_paths() { return kPaths; }

ExprId check_builtin(const BuiltinCall& call) {
  const std::string_view path = call.callee.text;
  const std::string_view name = call.last_name();
  if (path.starts_with("std::math::")) return check_math(call);
  if (path.starts_with("std::str::"))
    return name == "format" ? check_format(call) : parse_number(call);
  if (path.starts_with("std::crypto::")) return sha256_bytes(call);
  if (name == "balance") return with_slots(call, Op::balance, {ir::kAddress});
  if (name == "blockhash") return with_slots(call, Op::block_hash, {ir::kU256});
  if (name == "ecrecover") {
    return with_slots(call, Op::ecrecover, {ir::kBytes32, ir::kU8, ir::kBytes32, ir::kBytes32});
  }
  if (name == "sha256") return digest(call, Op::sha256, Op::pack);
  if (name == "ripemd160") return digest(call, Op::ripemd160, Op::pack);
  if (name == "keccak256" && !call.has_arguments(1)) return call.checker.context().invalid();
  return digest(call, Op::keccak, name == "keccak256Packed" ? Op::pack : Op::encode);
}

}  // namespace cambrian::check
