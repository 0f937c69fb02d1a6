#include "strength/tally.h"

namespace cambrian::strength {

Tally::Tally(ir::Module& ir) {
  ir.on_probe = [this](const Word& value, std::uint64_t point) { hear(value, point); };
}

// Ways come in pairs, which leaves the odd points for samples.

Tally::Probe Tally::count(ir::Module& ir, ir::ExprId condition) {
  const Way way = counts_.size();
  counts_.emplace_back();
  counts_.emplace_back();
  return {.value = probe(ir, condition, way), .place = way};
}

Tally::Probe Tally::sample(ir::Module& ir, ir::ExprId word) {
  const std::size_t place = samples_.size();
  samples_.emplace_back();
  return {.value = probe(ir, word, (2 * place) + 1), .place = place};
}

void Tally::hear(const Word& value, std::uint64_t point) {
  if (point % 2 == 0) {
    counts_[point + value.low()].fetch_add(1, std::memory_order_relaxed);
    return;
  }
  const std::scoped_lock lock(mutex_);
  std::vector<Word>& kept = samples_[point / 2];
  if (kept.size() < kMostSamples) kept.push_back(value);
}

ir::ExprId Tally::probe(ir::Module& ir, ir::ExprId value, std::uint64_t point) {
  const ir::TypeId type = ir.type_of(value);
  if (!functions_.contains(type)) {
    ir::Function function{{.name = "probe"}};
    function.parameters = {ir.locals.add({.name = "value", .type = type}),
                           ir.locals.add({.name = "point", .type = ir::kU64})};
    function.result = type;
    function.body = ir.read(function.parameters[0]);
    function.is_probe = true;
    functions_[type] = ir.functions.add(std::move(function));
  }
  return ir.add(ir::Apply{functions_[type]}, {value, ir.literal(ir::kU64, point)}, type,
                ir[value].span);
}

void Tally::clear_counts() {
  for (std::atomic<std::uint64_t>& count : counts_) count = 0;
}

}  // namespace cambrian::strength
