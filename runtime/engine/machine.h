#pragma once

#include <optional>

#include "engine/bytecode.h"
#include "engine/heap.h"
#include "engine/world.h"

namespace cambrian::engine {

/// The base of those that the machine calls back.
class Client {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  Client(Client&&) = delete;
  Client& operator=(Client&&) = delete;
  virtual ~Client() = default;
};

/// Supplies inputs as a case asks for them.
class InputSource : public Client {
 public:
  /// A word, or the handle of a value that it has built in the machine's heap.
  virtual Word draw(const DrawSite& site) = 0;
};

/// Hears when the machine takes an edge that it watches.
class Watcher : public Client {
 public:
  virtual void on_edge(const Instruction& fork, Edge edge) = 0;
};

/// Sees every instruction.
class Observer : public Client {
 public:
  virtual void before(const Instruction& instruction) = 0;
};

/// Revert data or a log, with its arguments as words and handles.
struct Signalled {
  ir::Failure::Kind kind = ir::Failure::Kind::empty;
  std::uint32_t code = 0;
  ir::SignalId signal{};
  std::vector<Word> arguments;
};

struct Effect {
  Word destination;
  Word value;
  Handle data = 0;
  bool is_deployment = false;
};

/// An address that the code has computed from an entity and an identity.
struct Prediction {
  ir::EntityId entity{};
  std::vector<Word> identity;
};

/// The Keccak hash of their ABI encoding.
Word hash_words(std::span<const Word> words);

/// Runs the cases of one program, one at a time. Each thread needs its own.
class Machine {
 public:
  /// A point between two moves of the running trace.
  struct Snapshot {
    World::State world;
    std::vector<Word> variables;
  };

  explicit Machine(const Program& program);

  /// Runs a case or, for an invariant, the set-up and the checks, in a fresh world.
  Outcome start(InputSource& inputs);
  /// Runs one move, and then the checks.
  Outcome move(std::size_t action, InputSource& inputs) {
    return run(program_.actions[action], &inputs);
  }
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

  /// `edges` has a flag for each edge, and may change at any time.
  void watch(Watcher& watcher, const std::uint8_t* edges) {
    watcher_ = &watcher;
    watched_ = edges;
  }
  /// Null ends the observation.
  void observe(Observer* observer) { observer_ = observer; }
  void keep_predictions(bool keeps) { keeps_predictions_ = keeps; }

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Word& operator[](Register index) const { return registers_[index]; }
  Heap& heap() { return heap_; }
  [[nodiscard]] bool is_full() const { return heap_.is_full(); }
  [[nodiscard]] const World& world() const { return world_; }
  /// Those of the constants and, while they are kept, of the running case.
  [[nodiscard]] const std::vector<std::pair<Word, Prediction>>& predictions() const {
    return predictions_;
  }
  /// The routes that steps have called, ever.
  [[nodiscard]] std::uint64_t calls() const { return calls_; }
  /// About the number of instructions that it has run, ever.
  [[nodiscard]] std::uint64_t work() const { return work_; }

  [[nodiscard]] std::size_t step_at(const Instruction* at) const;
  /// The step at which the latest run stopped, if it was rejected, failed or was exhausted.
  [[nodiscard]] std::size_t last_step() const { return step_at(stopped_at_); }
  [[nodiscard]] bool has_stopped() const { return outcome_ >= Outcome::rejected; }
  /// How the latest move ended before the checks, if it came to its end.
  [[nodiscard]] std::optional<Outcome> ending() const {
    if (move_ended_at_ == nullptr) return std::nullopt;
    return static_cast<Outcome>(move_ended_at_->a);
  }
  /// Whether it came to its end and cannot have changed anything.
  [[nodiscard]] bool move_was_idle() const {
    return move_ended_at_ != nullptr && move_ended_at_->b == 0;
  }
  /// The last step of the latest move, if it came to its end.
  [[nodiscard]] std::optional<std::size_t> end_of_move() const;
  /// What the step's own expression failed with, if it did.
  [[nodiscard]] const Signalled* expression_failure() const {
    return expression_failed_ ? &revert_ : nullptr;
  }
  /// What the latest call that may revert, or the one that failed the case, reverted with.
  [[nodiscard]] const Signalled* call_revert() const { return call_reverted_ ? &revert_ : nullptr; }
  [[nodiscard]] const std::vector<Signalled>& logs() const { return logs_; }
  [[nodiscard]] const std::vector<Effect>& effects() const { return effects_; }

 private:
  struct Return {
    const Instruction* call = nullptr;
    bool saved_routine = false;
  };

  // machine.cpp. Each handler returns the instruction to run next.
  Outcome run(const Segment& segment, InputSource* inputs);
  template <bool kIsObserved>
  Outcome interpret(const Instruction* at, InputSource* inputs);
  const Instruction* stop(const Instruction* at, Outcome outcome);
  const Instruction* raise(const Instruction* at);
  const Instruction* panic(const Instruction* at, Panic code);
  const Instruction* fail(const Instruction* at, const FailureCode& failure);
  const Instruction* assign(const Instruction* at, const Checked& result);
  const Instruction* assign_narrow(const Instruction* at, DoubleLimb result);
  const Instruction* compute(const Instruction* at);
  const Instruction* create(const Instruction* at);
  const Instruction* end_move(const Instruction* at);
  void begin_call(unsigned flags, const Instruction* handler);
  Handle construct(const Registers& list);
  std::span<const Word> gather(std::span<const Register> list);

  // routines.cpp
  const Instruction* enter(const Instruction* at);
  const Instruction* leave(const Instruction* at);

  // rare_operations.cpp
  const Instruction* run_rare(const Instruction* at);
  const Instruction* on_values(const Instruction* at);
  const Instruction* on_world(const Instruction* at);
  std::vector<ir::Value> values_of(std::span<const ir::TypeId> types, std::span<const Word> words);
  const Instruction* evaluate(const Instruction* at);
  Word address_of(const Instruction& at);
  const Instruction* decode(const Instruction* at);
  const Instruction* recode_reply(const Instruction* at);

  // expectations.cpp
  bool same_signal(const Signalled& actual, ir::SignalId signal, const Registers& arguments);
  bool reverted_with(const FailureCode& expected);
  bool logged(const std::vector<LogCode>& expected);
  [[nodiscard]] bool had_effects(const std::vector<EffectCode>& patterns) const;

  const Program& program_;
  const ir::Module& ir_;
  std::vector<Word> registers_;
  Heap heap_;
  World world_;
  std::vector<Return> returns_;
  std::vector<Word> saved_;  ///< The frames and registers of the callers.
  std::vector<Word> gathered_;

  std::vector<std::uint8_t> no_edges_;
  const std::uint8_t* watched_;
  Watcher* watcher_ = nullptr;
  Observer* observer_ = nullptr;
  bool keeps_predictions_ = true;
  std::vector<std::pair<Word, Prediction>> predictions_;
  std::size_t constant_predictions_ = 0;
  std::uint64_t calls_ = 0;
  std::uint64_t work_ = 0;

  bool in_call_ = false;
  unsigned call_flags_ = 0;
  unsigned open_transfers_ = 0;
  const Instruction* handler_ = nullptr;  ///< Where a revert of the running call goes on.
  std::vector<Signalled> logs_;
  std::vector<Effect> effects_;
  Signalled revert_;
  bool call_reverted_ = false;
  bool expression_failed_ = false;
  Outcome outcome_ = Outcome::passed;
  const Instruction* stopped_at_ = nullptr;  ///< In the code of the steps, as is the next.
  const Instruction* move_ended_at_ = nullptr;
};

}  // namespace cambrian::engine
