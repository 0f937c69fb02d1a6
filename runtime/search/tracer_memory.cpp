#include "search/dice.h"
#include "search/tracer.h"

/// How the tracer follows words into inputs, members, structures and collections, and out again.
namespace cambrian::search {
namespace {

using engine::Instruction;
using engine::Opcode;
using Relation = Condition::Relation;

std::uint64_t location(std::size_t store, const Word& place, const Word& value) {
  return mixed(mixed(store, place), value);
}

}  // namespace

/// A word is known by its place and its value, so that no version of a collection and no revert
/// needs shadows of its own.
void Tracer::keep(Store store, const Word& place, const Word& value, TermId id) {
  const std::uint64_t key = location(index_of(store), place, value);
  id != 0 ? static_cast<void>(kept_[key] = id) : static_cast<void>(kept_.erase(key));
}

TermId Tracer::kept(Store store, const Word& place, const Word& value) const {
  const auto found = kept_.find(location(index_of(store), place, value));
  return found == kept_.end() ? 0 : found->second;
}

void Tracer::on_draw(const engine::DrawSite& site, Choice& record, const Word& built) {
  TermId& drawn = shadows_[site.target] = 0;
  if (site.among) return;
  if (!site.has_range) {
    drawn = follow(record, built);
    return;
  }
  const Domain& whole = record.shape->domain;
  const bool low_moves = shadow(site.low) != 0;
  const bool high_moves = shadow(site.high) != 0;
  drawn = variable(record,
                   whole.within(low_moves ? whole.low : machine_[site.low],
                                high_moves ? whole.high : machine_[site.high]),
                   built);
  const auto at_least = [&](TermId a, TermId b) {
    add({.relation = Relation::at_least,
         .is_signed = whole.number.is_signed,
         .left = a,
         .right = b},
        std::nullopt);
  };
  if (drawn != 0 && low_moves) at_least(drawn, shadow(site.low));
  if (drawn != 0 && high_moves) at_least(shadow(site.high), drawn);
}

/// Makes a variable of each word in a value that has just been built.
TermId Tracer::follow(Choice& choice, const Word& built) {
  const Shape& shape = *choice.shape;
  engine::Heap& heap = machine_.heap();
  if (shape.kind == Shape::Kind::word) return variable(choice, shape.domain, built);
  if (shape.kind == Shape::Kind::structure) {
    const std::size_t first = engine::payload_start((*program_.ir)[shape.type], choice.word.low());
    for (std::size_t i = 0; i < choice.parts.size(); ++i) {
      const Word part = heap.cell(built.low(), first + i);
      keep(Store::cell, built + (first + i), part, follow(choice.parts[i], part));
    }
    return 0;
  }
  const Word size = choice.parts.size();
  const Domain sizes{.number = {Word::kLimbBits}, .high = std::max<Word>(max_size_, size)};
  const bool is_text = shape.kind == Shape::Kind::text;
  keep(is_text ? Store::text_size : Store::size, built, size, variable(choice, sizes, size));
  for (std::size_t i = 0; i < choice.parts.size(); ++i) {
    Choice& part = choice.parts[i];
    if (is_text) {
      keep(Store::byte, i, part.word, follow(part, part.word));
      continue;
    }
    const auto [key, value] = heap.collections[built.low()].entries()[i];
    if (shape.kind == Shape::Kind::map) {
      keep(Store::key, 0, key, follow(part.parts[0], key));
      keep(Store::entry, key, value, follow(part.parts[1], value));
    } else {
      keep(Store::item, i, value, follow(part, value));
    }
  }
  return 0;
}

/// A key that is found must stay the one that was stored. One that is not might become so.
void Tracer::on_lookup(const Instruction& i) {
  const engine::Table& table = machine_.heap().collections[machine_[i.b].low()];
  const Word& key = machine_[i.c];
  const engine::Table::Entry* const found = table.find(key);
  const bool is_found = found != nullptr;
  shadows_[i.a] =
      is_found && i.opcode == Opcode::map_get ? kept(Store::entry, key, found->value) : 0;
  if (table.size() == 0) return;
  const Word& other = is_found ? key : table.entries()[tape_.terms.size() % table.size()].key;
  const TermId stored = kept(Store::key, 0, other);
  if (stored == shadow(i.c)) return;
  add({.relation = Relation::equal,
       .left = term(i.c),
       .right = stored != 0 ? stored : constant(other),
       .may_flip = !is_found},
      std::nullopt);
  // That it is absent is seldom why the run took its path.
  if (!is_found) tape_.conditions.back().closed_at = 0;
}

void Tracer::on_memory(const Instruction& i) {
  engine::Heap& heap = machine_.heap();
  const auto at = [&](engine::Register index) -> const Word& { return machine_[index]; };
  const auto table = [&]() -> const engine::Table& { return heap.collections[at(i.b).low()]; };
  if (i.opcode == Opcode::load) {
    const Word slot = at(i.b) + i.c;
    shadows_[i.a] = kept(Store::slot, slot, machine_.world().load(slot.low()));
  } else if (i.opcode == Opcode::store) {
    keep(Store::slot, at(i.b) + i.c, at(i.a), shadow(i.a));
    note(at(i.a));
  } else if (i.opcode == Opcode::construct) {
    Word cell = heap.next_row();
    for (const engine::Register part : program_.lists[i.b]) {
      if (shadow(part) != 0) keep(Store::cell, cell, at(part), shadow(part));
      note(at(part));
      has_unportable_part_ = has_unportable_part_ || is_unportable(at(part));
      cell = cell + 1;
    }
  } else if (i.opcode == Opcode::cell) {
    shadows_[i.a] = kept(Store::cell, at(i.b) + i.c, heap.cell(at(i.b).low(), i.c));
  } else if (i.opcode == Opcode::size) {
    shadows_[i.a] = kept(Store::size, at(i.b), table().size());
  } else if (i.opcode == Opcode::item_at) {
    const auto& [key, value] = table().entries()[at(i.c).low()];
    shadows_[i.a] =
        table().has_keys() ? kept(Store::entry, key, value) : kept(Store::item, at(i.c), value);
  } else if (i.opcode == Opcode::key_at) {
    shadows_[i.a] = kept(Store::key, 0, table().entries()[at(i.c).low()].key);
  } else if (i.opcode == Opcode::map_put) {
    if (table().find(at(i.c)) == nullptr) keep(Store::key, 0, at(i.c), shadow(i.c));
    keep(Store::entry, at(i.c), at(i.d), shadow(i.d));
    note(at(i.c));
    note(at(i.d));
  } else if (i.opcode == Opcode::push) {
    keep(Store::item, table().size(), at(i.c), shadow(i.c));
    note(at(i.c));
  } else {
    on_lookup(i);
  }
}

void Tracer::on_rare(const Instruction& i) {
  engine::Heap& heap = machine_.heap();
  const auto at = [&](engine::Register index) -> const Word& { return machine_[index]; };
  if (i.opcode == Opcode::replace) {
    keep(Store::item, at(i.c), at(i.d), shadow(i.d));
  } else if (i.opcode == Opcode::vector) {
    const engine::Registers& elements = program_.lists[i.b];
    for (std::size_t k = 0; k < elements.size(); ++k) {
      if (shadow(elements[k]) != 0) keep(Store::item, k, at(elements[k]), shadow(elements[k]));
    }
  } else if (i.opcode == Opcode::text_size) {
    shadows_[i.a] = kept(Store::text_size, at(i.b), heap.text(at(i.b).low()).size());
  } else if (i.opcode == Opcode::byte_at) {
    const auto byte = static_cast<unsigned char>(heap.text(at(i.b).low())[at(i.c).low()]);
    shadows_[i.a] = kept(Store::byte, at(i.c), byte);
  } else if (i.opcode >= Opcode::evaluate && i.opcode <= Opcode::address_of) {
    on_opaque(i);
  } else if (i.opcode == Opcode::balance) {
    shadows_[i.a] = kept(Store::balance, at(i.b), machine_.world().balance(at(i.b)));
  } else if (i.opcode == Opcode::set_balance) {
    keep(Store::balance, at(i.a), at(i.b), shadow(i.b));
  } else if (i.opcode == Opcode::pay) {
    move_balance(ir::Op::subtract, i.a, i.c);
    move_balance(ir::Op::add, i.b, i.c);
  }
}

void Tracer::move_balance(ir::Op op, engine::Register account, engine::Register amount) {
  const Word held = machine_.world().balance(machine_[account]);
  const TermId known = kept(Store::balance, machine_[account], held);
  if (known == 0 && shadow(amount) == 0) return;
  const TermId changed = operation(op, {}, known != 0 ? known : constant(held), term(amount));
  keep(Store::balance, machine_[account], tape_.terms[changed].value, changed);
}

/// Hashes and the like, which cannot be inverted.
void Tracer::on_opaque(const Instruction& i) {
  const engine::Registers& operands = program_.lists[i.b];
  pending_ = &i;
  pending_is_unportable_ =
      i.opcode == Opcode::address_of ||
      std::ranges::any_of(operands, [&](engine::Register r) { return is_unportable(machine_[r]); });
  const auto is_followed = [&](engine::Register r) { return shadow(r) != 0; };
  if (i.opcode == Opcode::hash_words && !pending_is_unportable_ &&
      std::ranges::any_of(operands, is_followed)) {
    TermId chain = constant(0);
    for (const engine::Register word : operands)
      chain = operation(ir::Op::pack, {}, chain, term(word));
    // Its value is filled in once the machine has computed it.
    tape_.terms[chain].op = ir::Op::keccak;
    shadows_[i.a] = pending_hash_ = chain;
  }
  if (i.opcode != Opcode::evaluate) return;
  const ir::Expr& expr = (*program_.ir)[static_cast<ir::ExprId>(i.c)];
  if (expr.is(ir::Op::multiply_divide) && !pending_is_unportable_) {
    // This is right unless the product wraps, and then the shadow does not count.
    const IntType type = (*program_.ir)[expr.type].number;
    const TermId product = operation(ir::Op::multiply, type, term(operands[0]), term(operands[1]));
    shadows_[i.a] =
        operation(ir::Op::divide, {.is_signed = type.is_signed}, product, term(operands[2]));
    return;
  }
  // Which texts and structures hold such a word is not followed, so from now on any may.
  const auto is_compound = [&](ir::ExprId id) {
    const ir::Type& type = (*program_.ir)[program_.ir->type_of(id)];
    return !type.is_word() && !type.is_text();
  };
  has_unportable_text_ = has_unportable_text_ || pending_is_unportable_ ||
                         (has_unportable_part_ && std::ranges::any_of(expr.operands, is_compound));
  pending_is_unportable_ = has_unportable_text_;
}

}  // namespace cambrian::search
