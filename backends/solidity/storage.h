#pragma once

#include "solidity/body.h"
#include "solidity/tracking.h"

namespace cambrian::solidity {

/// Which contract holds an entity's state. All three agree on the slots that they share.
enum class Build : std::uint8_t {
  deployed,      ///< The one in src/.
  instrumented,  ///< It tracks every key, and can skip `from` clauses.
  probe,         ///< It has no routes. A test puts it in place of the others to set and read state.
};

/// The state variables of a contract, and the private functions that keep its maps' keys.
class Storage {
 public:
  Storage(Unit& unit, ir::EntityId entity, Build build);

  void declare(Writer& out, Body& constants);
  [[nodiscard]] const std::string& variable(ir::MemberId member) const {
    return variables_.at(member);
  }
  /// Whether `initialize` has run.
  std::string initialized();

  Code read(ir::MemberId member, const Codes& keys);
  Code observe(ir::Op op, ir::MemberId member, const Codes& keys);
  /// Makes the keys present and stores the value, if there is one.
  void write(Body& body, ir::MemberId member, const Codes& keys, const std::optional<Code>& value,
             std::string_view assignment = "=");
  /// The same for a map that is known to be empty.
  void fill(Body& body, ir::MemberId member, const Code& map);
  void clear(Body& body, ir::MemberId member, const Codes& keys);
  void erase(Body& body, ir::MemberId member, const Codes& keys);

  /// The functions that the calls above turned out to need.
  [[nodiscard]] const std::string& helpers() const { return helpers_.text(); }

 private:
  /// One level of a map, as a helper sees it: the keys above it are the helper's first parameters.
  struct Level {
    ir::MemberId member;
    std::size_t depth;
    ir::TypeId type;
    Codes above;
    std::string keys;   ///< Its list of keys.
    std::string index;  ///< From each key to its position in the list, counting from 1.

    [[nodiscard]] Codes with(const Code& key) const;
  };
  enum class Takes : std::uint8_t { nothing, key, map };
  using HelperWriter = std::function<void(Body&, const Level&, const Code& parameter)>;

  std::string bookkeeping(ir::MemberId member, std::size_t level, std::string_view role);
  void declare_tracked_keys(Writer& out);
  void declare_bookkeeping(Writer& out, ir::MemberId member, std::size_t level);
  std::string mapping_type(ir::TypeId type, std::size_t levels, const std::string& innermost);
  [[nodiscard]] bool is_word(ir::MemberId member, std::size_t keys) const;
  void add_keys(Body& body, ir::MemberId member, const Codes& keys);
  std::string helper(std::string_view verb, ir::MemberId member, std::size_t level, Takes takes,
                     const HelperWriter& write);
  std::string adder(ir::MemberId member, std::size_t level);
  std::string remover(ir::MemberId member, std::size_t level);
  std::string clearer(ir::MemberId member, std::size_t level);
  std::string filler(ir::MemberId member, std::size_t level);
  std::string loader(ir::MemberId member, std::size_t level);

  Unit& unit_;
  const ir::Module& ir_;
  ir::EntityId entity_;
  Build build_;
  Tracking deployed_;
  Tracking tracking_;
  Map<ir::MemberId, std::string> variables_;
  Set<std::string> written_;
  Writer helpers_;
};

}  // namespace cambrian::solidity
