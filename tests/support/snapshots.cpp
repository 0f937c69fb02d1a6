#include "testing/snapshots.h"

#include "support/text.h"

namespace cambrian::testing::generator {
namespace {

class Snapshot {
 public:
  Snapshot(Draft& draft, Use use) : draft_(draft), types_(draft.types), use_(use) {}

  Typed of_all(const Typeds& values) {
    const Typeds parts = map_each(values, [&](const Typed& value) { return of(value); });
    if (parts.size() == 1) return parts[0];
    return {"(" + join(texts_of(parts)) + ")", types_.tuple(types_of(parts))};
  }

  Typed of(const Typed& value) {
    const Type& type = *value.type;
    if (use_ == Use::in_reason ? type.is_portable() : type.is_public()) return value;
    if (type.is_word()) return flag("$ == 0xa1", value);
    const bool has_name = type.kind >= Kind::record;
    if (has_name && std::ranges::count(open_, &type) == 2) return flag("true", value);
    open_.push_back(&type);
    Typed taken = of_parts(value);
    open_.pop_back();
    return taken;
  }

 private:
  Typed flag(std::string_view pattern, const Typed& value) {
    return {"(" + fill(pattern, {value.text}) + ")", types_.basic(Kind::boolean)};
  }

  Typeds names(const TypeRefs& types) {
    return map_each(types, [&](TypeRef type) { return Typed{draft_.dice.fresh("s"), type}; });
  }

  Typed of_parts(const Typed& value) {
    const Type& type = *value.type;
    Typeds parts;
    if (type.kind == Kind::map && use_ == Use::in_route && !draft_.dice.has(Feature::map_order)) {
      // Without a loop over it, the contract need not keep the keys.
      for (std::size_t i = 0; i < (type.parts[1]->is_key() ? 3U : 2U); ++i) {
        parts.push_back({fill("$[$]", {value.text, draft_.usual_key(type.parts[0], i, kTestSight)}),
                         type.parts[1]});
      }
    } else if (type.is_collection()) {
      const Typeds items = names(type.parts);
      const Typed item = of_all(items);
      return {
          fill("$.iter().map(|($)| $).collect()", {value.text, join(texts_of(items)), item.text}),
          types_.vector(item.type)};
    } else if (type.kind == Kind::option) {
      const Typeds payload = names(type.parts);
      return if_matches(value, fill("some($)", {payload[0].text}), payload);
    } else if (type.kind == Kind::sum) {
      for (std::size_t i = 0; i < type.payloads.size(); ++i) {
        const Typeds payload = names(type.payloads[i]);
        parts.push_back(if_matches(value, type.variant(i, texts_of(payload)), payload));
      }
    } else {
      for (std::size_t i = 0; i < type.parts.size(); ++i)
        parts.push_back({value.text + "." + type.labels[i], type.parts[i]});
    }
    return of_all(parts);
  }

  Typed if_matches(const Typed& value, const Text& pattern, const Typeds& payload) {
    const Typed inner = payload.empty() ? flag("true", value) : of_all(payload);
    return {fill("(match $ { $ => some($), _ => none })", {value.text, pattern, inner.text}),
            types_.option(inner.type)};
  }

  Draft& draft_;
  Types& types_;
  Use use_;
  TypeRefs open_;  ///< The types around the part at hand, which stop a cycle.
};

}  // namespace

Typed snapshot(Draft& draft, const Typeds& values, Use use) {
  return Snapshot(draft, use).of_all(values);
}

}  // namespace cambrian::testing::generator
