#include "runtime/host/product_groups.h"

#include <algorithm>
#include <map>
#include <utility>

namespace secc::runtime {
namespace {

/// Splitting off a bit costs about as much as multiplying it by so many values.
constexpr uint64_t kSplitCost = 8;

/// Keeps a row well within a piece.
constexpr size_t kMostValuesInRow = 256;

}  // namespace

void ProductGroups::add(std::span<const Product> products, size_t slots,
                        std::vector<Group>& groups) {
  if (products.empty()) return;
  marks_.growTo(slots * sizeof(uint32_t));
  const std::span<uint32_t> marks = marks_.as<uint32_t>();
  const auto clearMarks = [&] {
    for (const Product& product : products)
      marks[product.factors[0]] = marks[product.factors[1]] = 0;
  };

  // First a mark counts the uses of its slot.
  for (const Product& product : products) {
    for (const uint32_t factor : product.factors) ++marks[factor];
  }
  std::vector<uint8_t> splitSides;
  splitSides.reserve(products.size());
  for (const auto& [factors, bits, answer] : products) {
    const uint64_t left = marks[factors[0]];
    const uint64_t right = marks[factors[1]];
    const bool isRightCheaper =
        bits[1] * (right + kSplitCost) * left < bits[0] * (left + kSplitCost) * right;
    splitSides.push_back(isRightCheaper ? 1 : 0);
  }
  clearMarks();

  // Then it numbers the slot's row, from 1.
  std::vector<std::pair<unsigned, std::vector<uint32_t>>> rows;
  for (size_t index = 0; index < products.size(); ++index) {
    const auto& [factors, bits, answer] = products[index];
    const size_t side = splitSides[index];
    uint32_t& mark = marks[factors[side]];
    if (mark == 0 || rows[mark - 1].first != bits[side] ||
        rows[mark - 1].second.size() > 2 * kMostValuesInRow) {
      rows.push_back({bits[side], {factors[side]}});
      mark = rows.size();
    }
    rows[mark - 1].second.push_back(factors[1 - side]);
    rows[mark - 1].second.push_back(answer);
  }
  clearMarks();

  std::map<std::pair<unsigned, uint32_t>, std::vector<uint32_t>> byShape;
  for (const auto& [bits, row] : rows) {
    std::vector<uint32_t>& all = byShape[{bits, row.size() / 2}];
    all.insert(all.end(), row.begin(), row.end());
  }
  for (auto& [shape, all] : byShape) {
    groups.push_back(
        {{{Circuit::Kind::Bits, shape.first}, true, {shape.second, 0}}, std::move(all)});
  }
}

}  // namespace secc::runtime
