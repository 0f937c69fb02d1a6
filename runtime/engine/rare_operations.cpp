#include <cstring>

#include "engine/machine.h"
#include "ir/abi.h"
#include "ir/operations.h"
#include "ir/world.h"
#include "support/hash.h"

namespace cambrian::engine {
namespace {

/// What an operation here counts as, in instructions.
constexpr std::int64_t kStepsForHash = 100;
constexpr std::int64_t kStepsForSignature = 10'000;

Word truth(bool holds) { return holds ? 1U : 0U; }

}  // namespace

Word hash_words(std::span<const Word> words) {
  constexpr std::size_t kLimbBytes = 8;
  thread_local std::string bytes;
  bytes.resize(words.size() * sizeof(Word));
  char* next = bytes.data();
  for (const Word& word : words) {
    for (std::size_t i = Word::kLimbs; i-- > 0; next += kLimbBytes) {
      const std::uint64_t limb = __builtin_bswap64(word.limbs[i]);
      std::memcpy(next, &limb, kLimbBytes);
    }
  }
  return keccak256(bytes);
}

const Instruction* Machine::run_rare(const Instruction* at) {
  try {
    return at->opcode < Opcode::balance ? on_values(at) : on_world(at);
  } catch (const Exhausted&) {
    return stop(at, Outcome::exhausted);
  }
}

std::vector<ir::Value> Machine::values_of(std::span<const ir::TypeId> types,
                                          std::span<const Word> words) {
  std::vector<ir::Value> values;
  values.reserve(words.size());
  for (const Word& word : words) values.push_back(heap_.value_of(types[values.size()], word));
  return values;
}

const Instruction* Machine::evaluate(const Instruction* at) {
  const ir::Expr& expr = ir_[static_cast<ir::ExprId>(at->c)];
  if (expr.is(ir::Op::ecrecover)) heap_.spend(kStepsForSignature);
  const ir::Computed result =
      ir::compute(ir_, expr, values_of(ir_.types_of(expr.operands), gather(program_.lists[at->b])));
  if (result.panic != Panic::none) return panic(at, result.panic);
  registers_[at->a] = heap_.word_of(expr.type, result.value);
  return at + 1;
}

Word Machine::address_of(const Instruction& at) {
  const auto entity = static_cast<ir::EntityId>(at.c);
  const std::span<const Word> identity = gather(program_.lists[at.b]);
  const std::vector<ir::MemberId>& members = ir_[entity].identity;
  const auto type_of = [&](ir::MemberId member) { return ir_[member].type; };
  const bool has_only_words =
      std::ranges::all_of(members, [&](ir::MemberId m) { return ir_[type_of(m)].is_word(); });
  const Word address =
      has_only_words
          ? ir::instance_address(registers_[at.d], identity)
          : ir::instance_address(ir_, entity, values_of(map_each(members, type_of), identity));
  if (keeps_predictions_) {
    predictions_.emplace_back(address, Prediction{entity, {identity.begin(), identity.end()}});
  }
  return address;
}

const Instruction* Machine::decode(const Instruction* at) {
  const Coding& coding = program_.codings[at->b];
  const std::string_view data = heap_.text(registers_[at->a].low());
  const auto values = ir::decode(ir_, coding.types, data.substr(ir::kSelectorSize));
  if (!values) return fail(at, {});
  for (std::size_t i = 0; i < values->size(); ++i) {
    registers_[coding.registers[i]] = heap_.word_of(coding.types[i], (*values)[i]);
  }
  return at + 1;
}

const Instruction* Machine::recode_reply(const Instruction* at) {
  const auto answering = static_cast<ir::RouteId>(at->c);
  const auto asked = static_cast<ir::RouteId>(at->d);
  const std::optional<ir::TypeId> given = ir_[answering].result;
  const std::optional<ir::Value> reply = ir::decode_reply(
      ir_, asked,
      given ? ir::encode_reply(ir_, answering, heap_.value_of(*given, registers_[at->b])) : "");
  if (!reply) return fail(at, {});
  registers_[at->a] = heap_.word_of(ir_[asked].result.value(), *reply);
  return at + 1;
}

const Instruction* Machine::on_values(const Instruction* at) {
  Word* const r = registers_.data();
  const Instruction& i = *at;
  Collections& collections = heap_.collections;
  switch (i.opcode) {
    case Opcode::map_erase: r[i.a] = collections.erase(r[i.b].low(), r[i.c]); break;
    case Opcode::replace: r[i.a] = collections.replace(r[i.b].low(), r[i.c].low(), r[i.d]); break;
    case Opcode::vector: {
      const auto [handle, table] = collections.create(false);
      for (const Register element : program_.lists[i.b]) table.push(0, r[element]);
      r[i.a] = handle;
      break;
    }
    case Opcode::text_size: r[i.a] = heap_.text(r[i.b].low()).size(); break;
    case Opcode::byte_at:
      r[i.a] = static_cast<unsigned char>(heap_.text(r[i.b].low())[r[i.c].low()]);
      break;
    case Opcode::equal:
      r[i.a] = truth(heap_.equal(static_cast<ir::TypeId>(i.d), r[i.b], r[i.c]));
      break;
    case Opcode::evaluate: return evaluate(at);
    case Opcode::hash_words:
      heap_.spend(kStepsForHash);
      r[i.a] = hash_words(gather(program_.lists[i.b]));
      break;
    case Opcode::address_of: r[i.a] = address_of(i); break;
    case Opcode::probe: ir_.on_probe(r[i.a], r[i.b].low()); break;
    case Opcode::block_hash:
      r[i.a] = ir::block_hash(r[i.b], r[context_register(ir::ContextField::block_number)]);
      break;
    case Opcode::encode: {
      const Coding& coding = program_.codings[i.b];
      const std::vector<ir::Value> values = values_of(coding.types, gather(coding.registers));
      r[i.a] = heap_.intern(coding.selector + ir::encode(ir_, coding.types, values));
      break;
    }
    case Opcode::decode: return decode(at);
    case Opcode::selects:
      r[i.a] = truth(heap_.text(r[i.c].low()).starts_with(program_.codings[i.b].selector));
      break;
    case Opcode::recode_reply: return recode_reply(at);
    default: throw std::logic_error("an opcode has no handler");
  }
  return at + 1;
}

const Instruction* Machine::on_world(const Instruction* at) {
  Word* const r = registers_.data();
  const Instruction& i = *at;
  switch (i.opcode) {
    case Opcode::balance: r[i.a] = world_.balance(r[i.b]); break;
    case Opcode::set_balance: world_.set_balance(r[i.a], r[i.b]); break;
    case Opcode::fund:
      if (world_.balance(r[i.a]) < r[i.b]) world_.set_balance(r[i.a], r[i.b]);
      break;
    case Opcode::pay: return world_.pay(r[i.a], r[i.b], r[i.c]) ? at + 1 : fail(at, {});
    case Opcode::locate: {
      const Instance* const found = world_.find(r[i.b]);
      const bool has_code = found != nullptr && found->has_code;
      r[i.a] = has_code ? found->base : 0;
      r[i.c] = has_code ? index_of(found->entity) + 1 : 0;
      break;
    }
    case Opcode::deepen:
      r[i.a] = r[i.b].low() + 1;
      return r[i.a].low() > ir::kDeepestCall ? stop(at, Outcome::exhausted) : at + 1;
    case Opcode::begin_transfer: ++open_transfers_; break;
    case Opcode::end_transfer: --open_transfers_; break;
    case Opcode::log:
      if ((call_flags_ & keeps_logs) != 0) {
        const std::span<const Word> arguments = gather(program_.lists[i.b]);
        logs_.push_back({.signal = static_cast<ir::SignalId>(i.a),
                         .arguments = {arguments.begin(), arguments.end()}});
      }
      break;
    case Opcode::effect:
    case Opcode::deployment:
      if ((call_flags_ & keeps_effects) != 0 && r[i.d] == 1) {
        effects_.push_back({.destination = r[i.a],
                            .value = r[i.b],
                            .data = r[i.c].low(),
                            .is_deployment = i.opcode == Opcode::deployment});
      }
      break;
    case Opcode::reverted_with: r[i.a] = truth(reverted_with(program_.failures[i.b])); break;
    case Opcode::logged: r[i.a] = truth(logged(program_.log_lists[i.b])); break;
    case Opcode::had_effects: r[i.a] = truth(had_effects(program_.effect_lists[i.b])); break;
    default: throw std::logic_error("an opcode has no handler");
  }
  return at + 1;
}

}  // namespace cambrian::engine
