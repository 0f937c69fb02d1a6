#include "strength/distribution.h"

#include <fmt/format.h>

#include "ir/value.h"

namespace cambrian::strength {
namespace {

constexpr std::size_t kMostBars = 8;
/// Values that span more than this are grouped by magnitude.
constexpr std::uint64_t kWidestEvenSpan = 1'000'000;
constexpr std::size_t kLongestLabel = 14;

class InputProber {
 public:
  InputProber(ir::Module& ir, Tally& tally) : ir_(ir), tally_(tally) {}

  void probe(const std::vector<ir::Input>& inputs, const std::string& prefix, ir::Steps& steps) {
    for (const ir::Input& input : inputs) probe(ir_.read(input.local), prefix + input.name, steps);
  }

  std::vector<InputProbe> found;

 private:
  void probe(ir::ExprId value, const std::string& name, ir::Steps& steps) {
    const ir::TypeId id = ir_.type_of(value);
    const ir::Type& type = ir_[id];
    if (type.is_word()) {
      const Tally::Probe probe = tally_.sample(ir_, value);
      steps.push_back({.node = ir_.bind("probe", probe.value), .span = steps.back().span});
      found.push_back({.name = name, .type = id, .place = probe.place});
    } else if (type.is_collection() || type.is_text()) {
      probe(ir_.primitive(ir::Op::size, {value}), name + ".len()", steps);
    }
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      probe(ir_.project(value, i), fmt::format("{}.{}", name, type.fields[i].name), steps);
    }
  }

  ir::Module& ir_;
  Tally& tally_;
};

std::string label_of(const ir::Module& ir, ir::TypeId type, const Word& value) {
  if (ir[type].kind == ir::TypeKind::integer && value == ir.max_of(type)) return "max";
  const std::string text = ir::format_value(ir, type, {.word = value});
  const bool is_cut = text.size() > kLongestLabel && ir[type].kind != ir::TypeKind::enumeration;
  return is_cut ? fmt::format("{}…{}", text.substr(0, 6), text.substr(text.size() - 4)) : text;
}

std::string magnitude_of(const ir::Module& ir, ir::TypeId type, const Word& value) {
  const IntType number = ir[type].number;
  if (value.is_zero()) return "0";
  if (value == ir.max_of(type)) return "max";
  const unsigned bits = std::max(std::bit_ceil(number.magnitude(value).bit_width()), 8U);
  return fmt::format("{}2^{}", number.is_negative(value) ? "> -" : "< ",
                     std::min<unsigned>(bits, number.bits));
}

}  // namespace

std::vector<InputProbe> probe_inputs(ir::Module& ir, ir::Test& test, Tally& tally) {
  InputProber prober(ir, tally);
  prober.probe(test.inputs, "", test.steps);
  for (ir::Action& action : test.actions) {
    prober.probe(action.inputs, action.name + ": ", action.steps);
  }
  return std::move(prober.found);
}

std::vector<Bar> histogram(const ir::Module& ir, ir::TypeId type, std::vector<Word> values) {
  if (values.empty()) return {};
  const IntType number = ir[type].number;
  std::ranges::sort(values, [&](const Word& a, const Word& b) { return number.less(a, b); });
  const auto grouped = [&](const auto& label_for) {
    std::vector<Bar> bars;
    for (const Word& value : values) {
      std::string label = label_for(value);
      if (bars.empty() || bars.back().label != label) bars.push_back({.label = std::move(label)});
      ++bars.back().count;
    }
    return bars;
  };
  std::vector<Bar> exact = grouped([&](const Word& value) { return label_of(ir, type, value); });
  if (exact.size() <= kMostBars || ir[type].kind == ir::TypeKind::enumeration) return exact;
  const Word span = values.back() - values.front();
  if (span > kWidestEvenSpan || ir[type].kind != ir::TypeKind::integer) {
    return grouped([&](const Word& value) { return magnitude_of(ir, type, value); });
  }
  const std::uint64_t width = (span.low() / kMostBars) + 1;
  return grouped([&](const Word& value) {
    const std::uint64_t offset = (value - values.front()).low() / width * width;
    return "from " + label_of(ir, type, values.front() + offset);
  });
}

}  // namespace cambrian::strength
