#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

/// In the language a map is a value, and `m.insert(k, v)` is a new one. Consumers must not copy it.
/// So lowering keeps a changed map as a *view*: a description of the changes, whose keys and values
/// are already computed. A read of a view becomes comparisons of keys and a read of the original.
namespace cambrian::lower {

struct View {
  enum class Kind : std::uint8_t {
    whole,   ///< The value of `expr`, which cannot fail. It may be a word.
    entry,   ///< `base[expr]`
    insert,  ///< `base.insert(expr, *other)`
    remove,  ///< `base.remove(expr)`
    choice,  ///< `if expr { *base } else { *other }`
  };

  Kind kind = Kind::whole;
  ir::TypeId type{};
  ir::ExprId expr{};
  const View* base = nullptr;
  const View* other = nullptr;
  std::size_t size = 1;
};

/// The bindings that a view needs, which must run before it is used.
struct Prelude {
  std::vector<ir::Bind> bindings;
  /// Inside a branch: whether it is taken. A binding that can fail is computed only then.
  std::optional<ir::ExprId> guard;
  /// Expressions that a binding already holds, so that equal keys are seen to be equal.
  std::vector<std::pair<ir::ExprId, ir::ExprId>> known;
};

/// Whether the expression cannot fail, is cheap, and keeps its value whatever is stored.
bool is_stable(const ir::Module& ir, ir::ExprId id);

/// Rewrites the expressions of one body.
class MapViews {
 public:
  explicit MapViews(ir::Module& ir) : ir_(ir) {}

  /// An equivalent expression that builds no map only to read it.
  ir::ExprId value(ir::ExprId id);
  /// Evaluates an expression of any type into the prelude. A binding that it needs gets `name`.
  const View* view(ir::ExprId id, Prelude& prelude, const std::string& name);
  /// Makes later reads of the local see the view.
  void define(ir::LocalId local, const View* view) { locals_[local] = view; }

  const View* whole(ir::ExprId id);
  const View* entry(const View* map, ir::ExprId key);
  /// Whether the two are known to be the same map.
  [[nodiscard]] bool same(const View* a, const View* b) const;
  /// A stable expression for the value of the view, which copies a map.
  ir::ExprId snapshot(const View* view, Prelude& prelude, const std::string& name);

 private:
  const View* make(View view);
  const View* choice(ir::ExprId condition, const View* then, const View* otherwise);
  const View* branch_view(const ir::Expr& expr, Prelude& prelude, const std::string& name);
  const View* map_view(ir::ExprId id, Prelude& prelude, const std::string& name);
  ir::ExprId hold(ir::ExprId lowered, Prelude& prelude, const std::string& name);
  ir::ExprId key_of(const ir::Expr& expr, Prelude& prelude);
  [[nodiscard]] bool is_plain(ir::ExprId map) const;
  ir::ExprId read(const ir::Expr& expr);

  const View* when_key_is(ir::ExprId key, const View* change, const View* then,
                          const View* otherwise);
  const View* lookup(const View* map, ir::ExprId key);
  const View* has(const View* map, ir::ExprId key);
  ir::ExprId size(const View* map);
  ir::ExprId build(const View* view);

  ir::Module& ir_;
  std::deque<View> views_;
  Map<ir::LocalId, const View*> locals_;
};

}  // namespace cambrian::lower
