#pragma once

#include "engine/machine.h"
#include "search/choice.h"

namespace cambrian::search {

/// Makes the choices that are open.
class Chooser : public engine::Client {
 public:
  virtual Word word(const Domain& domain, const engine::DrawSite& site) = 0;
  /// A variant, or a position in a list.
  virtual std::size_t one_of(std::size_t count, bool is_recursive) = 0;
  virtual std::size_t size(const Shape& sequence, const engine::DrawSite& site) = 0;

  // These may offer a whole value, which is in the machine's heap if it is a text.
  virtual std::optional<Word> key(const Shape& /*shape*/, const engine::DrawSite& /*site*/,
                                  std::size_t /*entry*/) {
    return std::nullopt;
  }
  virtual std::optional<Word> text(const Shape& /*shape*/) { return std::nullopt; }
  /// Hears of a text that has been built, or a word taken from a list.
  virtual void remember(const Shape& /*shape*/, const Word& /*value*/) {}
};

/// Builds inputs in a machine's heap from the choices given, and has the open ones made.
class Builder final : public engine::InputSource {
 public:
  /// Hears of each input that has been built and recorded.
  class Listener : public engine::Client {
   public:
    virtual void on_draw(const engine::DrawSite& site, Choice& record, const Word& built) = 0;
  };

  /// Without a chooser, no choice may be open.
  Builder(engine::Machine& machine, Chooser* chooser) : machine_(machine), chooser_(chooser) {}

  /// Prepares for a case or a move, which is one variant of the structure `shape`. `given` may be
  /// null. So may `record`, which receives the choices as they are used: the rest stay open.
  void aim(const Shape& shape, std::size_t variant, const Choice* given, Choice* record) {
    fields_ = shape.variants[variant].data();
    given_ = given;
    record_ = record;
    if (record != nullptr) prepare_record(shape, variant);
  }
  void listen(Listener* listener) { listener_ = listener; }

  Word draw(const engine::DrawSite& site) override;

 private:
  void prepare_record(const Shape& shape, std::size_t variant);
  Word draw_in_general(const engine::DrawSite& site);
  Word build(const Shape& shape, const Choice* given, Choice* record);
  Word word(const Shape& shape, const Domain& domain, const Choice* given, Choice* record);
  Word structure(const Shape& shape, const Choice* given, Choice* record);
  Word sequence(const Shape& shape, const Choice* given, Choice* record);
  void add_entry(const Shape& entry, std::size_t position, engine::Table& table,
                 const Choice* given, Choice* record);
  Word listed(const Shape& shape, engine::Handle list, const Choice* given, Choice* record);
  /// Records a value that is already in the heap.
  Word taken(const Shape& shape, const Word& value, Choice* record);

  engine::Machine& machine_;
  Chooser* chooser_;
  Listener* listener_ = nullptr;
  const Shape* const* fields_ = nullptr;
  const Choice* given_ = nullptr;
  Choice* record_ = nullptr;
  const engine::DrawSite* site_ = nullptr;
};

}  // namespace cambrian::search
