#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

/// In the language a map, a `Vec` or a record is a value, and `m.insert(k, v)` is a new one.
/// Consumers must not copy it. So lowering keeps a changed value as a *view*: a description of the
/// changes, whose keys and values are already computed. A read of a view becomes comparisons of
/// keys and a read of the original.
namespace cambrian::lower {

struct View {
  enum class Kind : std::uint8_t {
    whole,      ///< The value of `expr`, which does not fail where the view applies.
    part,       ///< What `selector` picks in `base`.
    change,     ///< `base` with `other` at `selector`.
    remove,     ///< `base` without the key of `selector`.
    push,       ///< `base.push(*other)`
    construct,  ///< A record or tuple of `fields`.
    choice,     ///< `if expr { *base } else { *other }`
  };

  Kind kind = Kind::whole;
  ir::TypeId type{};
  ir::ExprId expr{};
  ir::Selector selector;
  const View* base = nullptr;
  const View* other = nullptr;
  std::vector<const View*> fields;
  std::size_t size = 1;
  bool reads_state = false;
};

/// The bindings that a view needs, which must run before it is used.
struct Prelude {
  std::vector<ir::Bind> bindings;
  /// Inside a branch: whether it is taken. A binding that can fail is computed only then.
  std::optional<ir::ExprId> guard;
  /// Expressions that a binding already holds, so that equal keys are seen to be equal.
  std::vector<std::pair<ir::ExprId, ir::ExprId>> known;

  /// Moves the bindings to the end of a block.
  void flush(ir::Block& out, Span span);
};

/// While it lives, the prelude is in a branch.
class Guarded {
 public:
  Guarded(ir::Module& ir, Prelude& prelude, ir::ExprId condition, bool holds);
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  Guarded(Guarded&&) = delete;
  Guarded& operator=(Guarded&&) = delete;
  ~Guarded();

 private:
  Prelude& prelude_;
  std::optional<ir::ExprId> outer_;
  std::size_t known_;
};

/// Whether the expression cannot fail, is cheap, and keeps its value whatever is stored.
bool is_stable(const ir::Module& ir, ir::ExprId id);
/// Whether values of the type have parts that can be changed in place.
bool has_parts(const ir::Type& type);
/// The members that an expression reads, itself or through macros.
Set<ir::MemberId> members_read(const ir::Module& ir, ir::ExprId root);

/// Rewrites the expressions of one body.
class Views {
 public:
  explicit Views(ir::Module& ir) : ir_(ir) {}

  // views.cpp

  /// An equivalent expression that builds no collection only to read it.
  ir::ExprId value(ir::ExprId id);
  /// Evaluates an expression of any type into the prelude. A binding that it needs gets `name`.
  const View* view(ir::ExprId id, Prelude& prelude, const std::string& name);
  /// Evaluates the source of a loop into the prelude, and copies it if asked to.
  ir::ExprId source(ir::ExprId id, Prelude& prelude, bool copies);
  /// A call written out, if otherwise it would copy a collection out of the state.
  ir::ExprId expanded(ir::ExprId id);
  /// Makes later reads of the local see the view.
  void define(ir::LocalId local, const View* view) { locals_[local] = view; }
  /// Whether the expression, or a view that it reads, reads the member. One local is left out.
  bool reads(ir::ExprId id, ir::MemberId member, std::optional<ir::LocalId> except = std::nullopt);
  /// A stable expression for the value of the view, which copies a collection.
  ir::ExprId snapshot(const View* view, Prelude& prelude, const std::string& name);

  // view_reads.cpp

  const View* whole(ir::ExprId id);
  const View* part(const View* base, const ir::Selector& selector);
  /// Whether the two are known to have the same value.
  [[nodiscard]] bool same(const View* a, const View* b) const;

 private:
  // views.cpp
  const View* view_with_parts(ir::ExprId id, Prelude& prelude, const std::string& name);
  const View* changed(const ir::Expr& expr, Prelude& prelude, const std::string& name);
  ir::Selector evaluated(ir::Selector selector, const View* base, Prelude& prelude);
  ir::ExprId hold(ir::ExprId lowered, Prelude& prelude, const std::string& name);
  [[nodiscard]] bool is_indirect(ir::ExprId id) const;
  [[nodiscard]] bool reads_state(ir::ExprId id) const;
  ir::ExprId read(const ir::Expr& expr);

  // view_reads.cpp
  const View* make(View view);
  const View* choice(ir::ExprId condition, const View* then, const View* otherwise);
  const View* when_equal(ir::ExprId a, ir::ExprId b, const View* then, const View* otherwise);
  const View* lookup(const View* view, const ir::Selector& selector);
  const View* has(const View* map, ir::ExprId key);
  ir::ExprId size(const View* view);
  ir::ExprId build(const View* view);

  ir::Module& ir_;
  std::deque<View> views_;
  Map<ir::LocalId, const View*> locals_;
};

}  // namespace cambrian::lower
