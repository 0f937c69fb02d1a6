#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "solidity/unit.h"

namespace cambrian::solidity {

/// How loosely an expression binds, tightest first.
enum class Binding : std::uint8_t {
  atom,
  prefix,
  product,
  sum,
  comparison,
  conjunction,
  disjunction,
  loosest
};

/// A Solidity expression.
struct Code {
  std::string text;
  Binding binding = Binding::atom;
  /// Solidity sees a literal or a narrower type than the core does.
  bool is_loose = false;
  /// An upper bound on the stack slots above a variable when this expression reads it.
  unsigned depth = 1;

  /// The text, in parentheses if it binds more loosely than `limit`.
  [[nodiscard]] std::string within(Binding limit) const {
    return binding <= limit ? text : fmt::format("({})", text);
  }
};
using Codes = std::vector<Code>;

std::vector<std::string> texts(const Codes& codes);
/// `name(arguments)`.
Code call(std::string_view name, const Codes& arguments);
/// `base[key][key]`.
Code indexed(std::string_view base, const Codes& keys);

class Body;

/// How code reaches state and context. This class serves pure code, which has neither.
class Surroundings {
 public:
  Surroundings() = default;
  Surroundings(const Surroundings&) = delete;
  Surroundings& operator=(const Surroundings&) = delete;
  Surroundings(Surroundings&&) = delete;
  Surroundings& operator=(Surroundings&&) = delete;
  virtual ~Surroundings() = default;

  /// The word or the map that the keys select in a member.
  virtual Code read(ir::MemberId member, const Codes& keys);
  /// Whether `observe` works. If not, the whole map is read instead.
  [[nodiscard]] virtual bool tracks_keys() const { return false; }
  /// The size of such a map or, for `map_has`, whether it holds the last key.
  virtual Code observe(ir::Op op, ir::MemberId member, const Codes& keys);
  /// The time, the block number or the chain id.
  virtual std::string block_field(ir::ContextField field);
  virtual std::string constant(ir::ConstantId id);
  virtual std::string macro(ir::FunctionId id);
  virtual std::string self();
  virtual std::string factory();
  /// Empty in code that is meant for deployment.
  virtual std::optional<std::string> skips_from();
  virtual Code query(Body& body, ir::RouteId route, const Codes& arguments);
};

/// The statements of one function. An expression that Solidity cannot write in one piece, or might
/// evaluate in another order, adds statements of its own before the one that holds it.
class Body {
 public:
  /// More arguments than this go into a struct, because the EVM reaches only 16 slots of its stack.
  static constexpr std::size_t kMostArguments = 8;

  /// With a frame, every local is a field of one struct in memory.
  Body(Unit& unit, Surroundings& surroundings, bool has_frame);

  Unit& unit() { return unit_; }
  Writer& out() { return *out_; }

  // body.cpp
  std::string claim(std::string_view wish);
  /// Declares a variable, and returns how to read it. A name that is given is already claimed.
  Code declare(const Variable& wish, const std::optional<Code>& value,
               const std::string& name = "");
  void define(ir::LocalId local, const Code& code) { locals_[local] = code; }
  [[nodiscard]] const Code& local(ir::LocalId id) const { return locals_.at(id); }
  /// The locals that are read. A binding of any other is not declared.
  void expect_reads(const ir::Exprs& roots);
  [[nodiscard]] bool is_read(ir::LocalId local) const { return read_.contains(local); }
  void bind(ir::LocalId local, ir::ExprId value);
  /// The text of an expression that goes into a statement, which counts toward the stack.
  const std::string& use(const Code& code);
  void statement(const Code& code) { out().line("{};", use(code)); }
  /// The arguments as they are or, if they are too many, in one struct. Both encode alike.
  Codes packed(const std::string& callee, const std::vector<ir::Local>& parameters,
               const Codes& arguments);
  void write_return(ir::ExprId value);

  [[nodiscard]] const std::string& text() const { return root_.text(); }
  [[nodiscard]] const std::string& frame_name() const { return frame_name_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] unsigned deepest() const { return deepest_; }

  // expressions.cpp
  Code expr(ir::ExprId id);
  /// Makes sure that the first of them to fail is the leftmost.
  Codes operands(const ir::Exprs& ids);
  Code negated(ir::ExprId condition);
  /// The expression with exactly the core's type.
  Code exact(const Code& code, ir::TypeId type);

 private:
  struct Nested {
    std::string statements;
    Code value;
  };

  Nested nested(ir::ExprId id);
  Code on(const ir::Literal& n, const ir::Expr& e);
  [[nodiscard]] Code on(const ir::LocalRef& n, const ir::Expr& e) const;
  Code on(const ir::ConstantRef& n, const ir::Expr& e);
  Code on(const ir::MemberRef& n, const ir::Expr& e);
  Code on(const ir::ContextRef& n, const ir::Expr& e);
  Code on(const ir::Primitive& n, const ir::Expr& e);
  Code on(const ir::Branch& n, const ir::Expr& e);
  Code on(const ir::Let& n, const ir::Expr& e);
  Code on(const ir::Apply& n, const ir::Expr& e);
  Code on(const ir::Query& n, const ir::Expr& e);
  Code on(const ir::AddressOf& n, const ir::Expr& e);
  Code binary(ir::Op op, const ir::Expr& e);
  Code logical(ir::Op op, const ir::Expr& e);
  Code conversion(const ir::Expr& e);
  Code map_operation(ir::Op op, const ir::Expr& e);

  Unit& unit_;
  const ir::Module& ir_;
  Surroundings& surroundings_;
  NameScope names_;
  Writer root_;
  Writer* out_ = &root_;
  std::string frame_name_;
  std::vector<Variable> variables_;
  Map<ir::LocalId, Code> locals_;
  Set<ir::LocalId> read_;
  unsigned deepest_ = 0;
};

}  // namespace cambrian::solidity
