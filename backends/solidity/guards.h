#pragma once

#include <span>

#include "solidity/body.h"

namespace cambrian::solidity {

/// Saves the gas that a guard has already spent: a word that it loads is not loaded again, and a
/// subtraction that it has shown to be safe is not checked again.
class Guards {
 public:
  explicit Guards(Body& body) : body_(body), ir_(body.unit().ir()) {}

  /// What is learned while it lives holds only in one block.
  class Scope {
   public:
    explicit Scope(Guards& guards) : guards_(guards) { ++guards_.level_; }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    Scope(Scope&&) = delete;
    Scope& operator=(Scope&&) = delete;
    ~Scope() { guards_.leave(); }

   private:
    Guards& guards_;
  };

  /// Comes before the first of the statements, which run to the end of their block.
  void before(std::span<const ir::Stmt> rest);
  void after(const ir::Stmt& stmt);

  /// Whether it subtracts one variable from another that is no smaller.
  [[nodiscard]] bool rules_out_overflow(const ir::Expr& value) const;

 private:
  /// Two variables, by their text. Neither ever changes.
  struct Order {
    std::string lesser;
    std::string greater;
    unsigned level = 0;
  };

  void leave();
  void forget_changes(const ir::Stmt& stmt);
  [[nodiscard]] bool is_read_again(ir::ExprId read, std::span<const ir::Stmt> later) const;
  [[nodiscard]] std::optional<std::string> variable_of(ir::ExprId id) const;
  void learn(const ir::Expr& condition);

  Body& body_;
  const ir::Module& ir_;
  unsigned level_ = 0;
  Map<ir::ExprId, unsigned> loaded_at_;
  std::vector<Order> orders_;
};

}  // namespace cambrian::solidity
