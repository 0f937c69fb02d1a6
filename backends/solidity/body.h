#pragma once

#include <functional>
#include <optional>

#include "solidity/coding.h"

namespace cambrian::solidity {

class Body;

/// An `ir::Place` whose operands have been computed.
struct Spot {
  ir::MemberId member{};
  std::vector<ir::Selector> path;
  Codes operands;  ///< One for each key and position of the path.
  Code instance;   ///< Only in a case.

  [[nodiscard]] Spot below(const ir::Selector& selector, const Code& operand) const;
};

/// What code wants to know of a spot, short of copying all that is there.
struct Aspect {
  enum class Kind : std::uint8_t { value, size, has_key, key_at, has_variant };

  Kind kind = Kind::value;
  Code operand;  ///< The key or the position.
  std::size_t variant = 0;
};

/// How code reaches state and context. This class serves pure code, which has neither.
class Surroundings {
 public:
  Surroundings() = default;
  Surroundings(const Surroundings&) = delete;
  Surroundings& operator=(const Surroundings&) = delete;
  Surroundings(Surroundings&&) = delete;
  Surroundings& operator=(Surroundings&&) = delete;
  virtual ~Surroundings() = default;

  virtual Code read(Body& body, const Spot& spot, const Aspect& aspect);
  /// Whether a loop reads a member an item at a time. If not, it takes a copy.
  [[nodiscard]] virtual bool loops_in_place() const { return false; }
  /// The time, the block number or the chain id.
  virtual std::string block_field(ir::ContextField field);
  /// Whether the contract declares the constant itself.
  [[nodiscard]] virtual bool declares(ir::ConstantId id) const;
  /// A function that reads state or context.
  virtual std::string macro(ir::FunctionId id);
  virtual Code address_of(Body& body, ir::EntityId entity, const Codes& identity);
  /// Empty in code that is meant for deployment.
  virtual std::optional<std::string> skips_from();
  virtual Code query(Body& body, const ir::Expr& query, const Codes& operands);
};

/// The statements of one function. An expression that Solidity cannot write in one piece, or might
/// evaluate in another order, adds statements of its own before the one that holds it.
class Body {
 public:
  /// How the function gives its result.
  struct Reply {
    bool is_spread = false;   ///< As the fields of a structure, one by one.
    bool is_encoded = false;  ///< As the `bytes` of their ABI encoding.
  };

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
  void bind(ir::LocalId local, const Code& value);
  /// Evaluates an expression now, for any number of later uses.
  Code held(ir::ExprId id, const std::string& name);
  /// Keeps solc from warning of a variable that nothing reads.
  void ignore(const Code& variable) { out().line("{}; // unused", variable.text); }
  /// The text of an expression that goes into a statement, which counts toward the stack.
  const std::string& use(const Code& code);
  void statement(const Code& code) { out().line("{};", use(code)); }
  void assign(const Code& target, const Code& value, std::string_view assignment = "=");
  /// The arguments of an internal function: as they are or, if they are too many, in one struct.
  Codes packed(const std::string& callee, const std::vector<ir::Local>& parameters,
               const Codes& arguments);
  /// A variable in place of an expression that leaves no room on the stack for a call around it.
  Code shallow(const Code& code, const Variable& wish);
  void reply_as(Reply reply) { reply_ = reply; }
  void write_return(ir::ExprId value);
  void write_return(ir::TypeId type, const Code& value);

  [[nodiscard]] const std::string& text() const { return root_.text(); }
  [[nodiscard]] const std::string& frame_name() const { return frame_name_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] unsigned deepest() const { return deepest_; }

  // expressions.cpp
  Code expr(ir::ExprId id);
  /// Makes sure that the first of them to fail is the leftmost.
  Codes operands(const ir::Exprs& ids);
  Code operand(ir::ExprId id) { return operands({id})[0]; }
  Code negated(ir::ExprId condition);
  /// The expression with exactly the core's type.
  Code exact(const Code& code, ir::TypeId type);
  /// Until `forget`, this variable stands for a read of state.
  void remember(ir::ExprId read, const Code& variable) { remembered_.emplace_back(read, variable); }
  [[nodiscard]] std::optional<Code> recall(ir::ExprId read) const;
  void forget(const std::function<bool(ir::ExprId)>& is_stale);

  // loops.cpp
  /// Computes a place's operands. If it `lasts`, they may be used any number of times.
  Spot spot(const ir::Place& place, bool lasts = false);
  struct Rounds {
    std::function<void()> before = [] {};  ///< It runs once the source is evaluated.
    std::optional<ir::ExprId> goes_on;
    std::function<void()> each;
    bool repeats = true;  ///< False if `each` never reaches its end.
  };
  void loop(ir::ExprId source, const ir::Round& round, const Rounds& rounds);

 private:
  /// A deeper operand is computed into a variable first. That leaves room for one call around it.
  static constexpr unsigned kDeepestOperand = 9;

  struct Nested {
    std::string statements;
    Code value;
  };
  /// What a loop counts through.
  struct Counter {
    ir::LocalId local{};
    Code first;
    Code end;
    std::function<void(const Code& counter)> bind_round;
  };

  /// The text that declares a variable, without its semicolon, and how to read it.
  std::pair<std::string, Code> declaration(const Variable& wish, const std::optional<Code>& value,
                                           const std::string& name = "");

  Nested nested(ir::ExprId id);
  Code on(const ir::Literal& n, const ir::Expr& e);
  [[nodiscard]] static Code on(const ir::Text& n, const ir::Expr& e);
  [[nodiscard]] Code on(const ir::LocalRef& n, const ir::Expr& e) const;
  Code on(const ir::ConstantRef& n, const ir::Expr& e);
  [[noreturn]] static Code on(const ir::MemberRef& n, const ir::Expr& e);
  Code on(const ir::ContextRef& n, const ir::Expr& e);
  Code on(const ir::Branch& n, const ir::Expr& e);
  Code on(const ir::Let& n, const ir::Expr& e);
  Code on(const ir::Apply& n, const ir::Expr& e);
  Code on(const ir::Query& n, const ir::Expr& e);
  Code on(const ir::AddressOf& n, const ir::Expr& e);
  Code on(const ir::Construct& n, const ir::Expr& e);
  Code on(const ir::Project& n, const ir::Expr& e);
  Code on(const ir::Update& n, const ir::Expr& e);
  Code on(const ir::HasVariant& n, const ir::Expr& e);

  // primitives.cpp
  Code on(const ir::Primitive& n, const ir::Expr& e);
  Code binary(ir::Op op, const ir::Expr& e);
  Code logical(ir::Op op, const ir::Expr& e);
  Code conversion(const ir::Expr& e);
  Code word_conversion(Code code, ir::TypeId source, ir::TypeId target);
  Code size(ir::ExprId id);
  Code has_key(const ir::Expr& e);
  Code has_only(const ir::Expr& e);
  Code vector(const ir::Expr& e);
  Code decimal(const ir::Expr& e);
  Code joined(std::string_view function, const ir::Expr& e);

  // loops.cpp
  Code on(const ir::Fold& n, const ir::Expr& e);
  Counter count_range(const ir::Expr& range, const ir::Round& round);
  Counter count_items(ir::ExprId source, const ir::Round& round);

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
  std::vector<std::pair<ir::ExprId, Code>> remembered_;
  Reply reply_;
  unsigned deepest_ = 0;
};

/// The size of a `Vec`, a text or a map in memory.
Code size_of(const ir::Module& ir, ir::TypeId type, const Code& value);

}  // namespace cambrian::solidity
