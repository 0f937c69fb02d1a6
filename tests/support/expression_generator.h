#pragma once

#include <random>
#include <string>
#include <vector>

#include "support/arithmetic.h"

namespace cambrian::testing {

struct GeneratedType {
  enum class Kind : std::uint8_t { integer, boolean, address, enumeration, map };

  std::string name;
  Kind kind = Kind::integer;
  IntType number;
  const GeneratedType* key = nullptr;
  const GeneratedType* value = nullptr;
};
using TypeRef = const GeneratedType*;

/// The types that generated programs use. Their enum is `Mode { A, B, C }`.
const std::vector<TypeRef>& word_types();
const std::vector<TypeRef>& map_types();
TypeRef type_named(std::string_view name);

struct Named {
  std::string text;
  TypeRef type;
};

struct Callable {
  std::string name;
  std::vector<TypeRef> parameters;
  TypeRef result;
};

/// Writes expressions that have exactly the type asked for.
class ExpressionGenerator {
 public:
  explicit ExpressionGenerator(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }
  bool chance(std::size_t percent) { return below(100) < percent; }
  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(std::size(items))];
  }

  /// A constant that needs a slot to give it its type.
  std::string constant(TypeRef type);
  std::string expression(TypeRef type, int depth);
  std::string fresh_name() { return "t" + std::to_string(names_++); }

  std::vector<Named> scope;
  std::vector<Callable> callables;

 private:
  std::string leaf(TypeRef type);
  std::string shared_form(TypeRef type, int depth);
  std::string converted(TypeRef from, TypeRef to, int depth);
  std::string integer(TypeRef type, int depth);
  std::string boolean(int depth);
  std::string map(TypeRef type, int depth);
  std::string binding(TypeRef type, int depth);
  /// One of the map types that a variable in scope has, or null.
  TypeRef available_map(TypeRef holding);

  std::mt19937_64 random_;
  std::size_t names_ = 0;
};

}  // namespace cambrian::testing
