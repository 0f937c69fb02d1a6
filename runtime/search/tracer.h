#pragma once

#include <set>

#include "search/builder.h"
#include "search/tape.h"

namespace cambrian::search {

/// Writes the tape of a run. It shadows each word with the term that computed it. A shadow counts
/// only while its value is the word's, so whatever it does not follow simply becomes a constant.
class Tracer final : public engine::Observer {
 public:
  Tracer(engine::Machine& machine, std::uint32_t max_size);

  void clear();
  /// Starts a tape, and follows the machine and the builder until `stop`.
  void start(Builder& builder);
  /// Ends the set-up or a move.
  void end_part(bool is_idle);
  void stop(Builder& builder);

  [[nodiscard]] const Tape& tape() const { return tape_; }

  void before(const engine::Instruction& i) override;

 private:
  struct Draws final : Builder::Listener {
    explicit Draws(Tracer& owner) : tracer(owner) {}
    void on_draw(const engine::DrawSite& site, Choice& record, const Word& built) override {
      tracer.on_draw(site, record, built);
    }
    Tracer& tracer;
  };
  /// A fork whose ways have not met again.
  struct Region {
    std::uint32_t join = 0;
    std::size_t depth = 0;
    std::size_t first_condition = 0;
  };
  /// Where a word is kept, apart from registers.
  enum class Store : std::uint8_t { slot, cell, item, key, entry, size, text_size, byte, balance };

  [[nodiscard]] TermId shadow(engine::Register index) const;
  /// A constant if the register has no shadow.
  TermId term(engine::Register index);
  TermId constant(const Word& value);
  TermId operation(ir::Op op, IntType type, TermId left, TermId right);
  TermId variable(Choice& choice, const Domain& domain, const Word& value);
  void keep(Store store, const Word& place, const Word& value, TermId id);
  [[nodiscard]] TermId kept(Store store, const Word& place, const Word& value) const;

  void on_draw(const engine::DrawSite& site, Choice& record, const Word& built);
  TermId follow(Choice& choice, const Word& built);
  void on_jump(const engine::Instruction& i);
  void on_arithmetic(const engine::Instruction& i);
  void demand_range(const engine::Instruction& i, TermId result, bool is_signed);
  void on_memory(const engine::Instruction& i);
  void on_lookup(const engine::Instruction& i);
  void on_rare(const engine::Instruction& i);
  void on_opaque(const engine::Instruction& i);
  void move_balance(ir::Op op, engine::Register account, engine::Register amount);
  void enter(const engine::Instruction& i);
  /// Adds the condition or, if it does not hold, its opposite. `edge` is that for `holds`.
  void add(Condition condition, std::optional<engine::Edge> edge);
  void compare_preimages(Condition& condition) const;
  void close_regions(std::uint32_t position);
  void note(const Word& value);
  void look_at_result();
  [[nodiscard]] bool is_unportable(const Word& value) const {
    return !value.fits_limb() && unportable_.contains(value);
  }

  engine::Machine& machine_;
  const engine::Program& program_;
  std::uint32_t max_size_;
  Draws draws_{*this};
  Tape tape_;
  std::vector<TermId> shadows_;
  Map<std::uint64_t, TermId> kept_;
  std::vector<engine::Register> results_;  ///< Of the calls that are running.
  std::vector<Region> regions_;
  /// Words whose numbers follow from that of an instance's address, and so differ on the EVM.
  std::set<Word> unportable_;
  bool has_unportable_part_ = false;
  bool has_unportable_text_ = false;
  const engine::Instruction* pending_ = nullptr;  ///< Its result is still to be looked at.
  bool pending_is_unportable_ = false;
  TermId pending_hash_ = 0;
  Set<std::uint64_t> noted_;
};

}  // namespace cambrian::search
