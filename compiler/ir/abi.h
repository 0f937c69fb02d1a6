#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ir/value.h"

/// Values, calls and errors as the EVM's ABI has them. A map is a pair of arrays, its keys and its
/// values, though none ever crosses a contract's boundary.
namespace cambrian::ir {

inline constexpr std::size_t kSelectorSize = 4;

/// Such as `(uint8,string)[]`.
std::string abi_type(const Module& ir, TypeId type);
/// Such as `put(uint8,address)`.
std::string signature(const Module& ir, std::string_view name, const std::vector<TypeId>& types);
std::string signature(const Module& ir, RouteId route);
std::string signature(const Module& ir, SignalId signal);
/// The four bytes that begin a call or an error.
std::string selector(std::string_view signature);

/// Whether the route returns the tag and fields of its result as separate values.
bool spreads_result(const Module& ir, RouteId route);

std::string encode(const Module& ir, std::span<const TypeId> types, std::span<const Value> values);
/// Empty where solc's decoder reverts. Fields of an inactive variant are checked, and dropped.
std::optional<std::vector<Value>> decode(const Module& ir, std::span<const TypeId> types,
                                         std::string_view bytes);

/// What a route with a result replies, and the reverse.
std::string encode_reply(const Module& ir, RouteId route, const Value& result);
std::optional<Value> decode_reply(const Module& ir, RouteId route, std::string_view bytes);

std::string encode_packed(const Module& ir, std::span<const TypeId> types,
                          std::span<const Value> values);

}  // namespace cambrian::ir
