#include "runtime/host/product_groups.h"

#include <map>
#include <utility>

namespace secc::runtime {
namespace {

/// Splitting off a private bit costs about as much as multiplying it by so many private values.
constexpr uint64_t kSplitCost = 8;
/// A value of the host's own takes half that work, and one of its bits so many such halves.
constexpr uint64_t kOwnBitCost = 3;

/// Keeps a row well within a piece.
constexpr uint32_t kMostValuesInRow = 256;

/// What the rows of one group have in common.
struct Shape {
  Product::Kind kind;
  uint8_t splitSide;
  uint16_t bits;
  uint32_t values = 0;

  auto operator<=>(const Shape&) const = default;

  Job job() const {
    const bool hasOwn = kind != Product::Kind::Private;
    const bool splitsOwn = hasOwn && splitSide == 1;
    return {.circuit = {splitsOwn ? Circuit::Kind::Xor : Circuit::Kind::Bits, bits},
            .isSigned = !splitsOwn || kind == Product::Kind::OwnSigned,
            .values = {values, 0},
            .hasOwnValues = hasOwn && !splitsOwn};
  }
};

/// Given how many products each factor has.
bool isSecondCheaper(const Product& product, uint64_t first, uint64_t second) {
  const auto& bits = product.bits;
  if (product.kind != Product::Kind::Private)
    return bits[1] * kOwnBitCost * first < bits[0] * (first + 2 * kSplitCost);
  return bits[1] * (second + kSplitCost) * first < bits[0] * (first + kSplitCost) * second;
}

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
  std::vector<uint32_t> choices;  // For each product: the side to split, and later its row.
  choices.reserve(products.size());
  for (const Product& product : products) {
    choices.push_back(
        isSecondCheaper(product, marks[product.factors[0]], marks[product.factors[1]]) ? 1 : 0);
  }
  clearMarks();

  // Then it numbers the slot's row, from 1.
  struct Row {
    Shape shape;
    uint32_t* next = nullptr;
  };
  std::vector<Row> rows;
  for (auto choice = choices.begin(); const auto& [factors, answer, bits, kind] : products) {
    const auto side = static_cast<uint8_t>(*choice);
    uint32_t& mark = marks[factors[side]];
    const Shape* last = mark == 0 ? nullptr : &rows[mark - 1].shape;
    if (last == nullptr || *last != Shape{kind, side, bits[side], last->values} ||
        last->values == kMostValuesInRow) {
      rows.push_back({{kind, side, bits[side]}});
      mark = rows.size();
    }
    ++rows[mark - 1].shape.values;
    *choice++ = mark - 1;
  }
  clearMarks();

  std::map<Shape, size_t> sizes;
  for (const Row& row : rows) sizes[row.shape] += 1 + 2 * row.shape.values;
  std::map<Shape, uint32_t*> ends;
  for (const auto& [shape, size] : sizes) {
    ends[shape] = groups.emplace_back(Group{shape.job(), std::vector<uint32_t>(size)}).rows.data();
  }
  for (auto choice = choices.begin(); const Product& product : products) {
    auto& [shape, next] = rows[*choice++];
    if (next == nullptr) {
      uint32_t*& end = ends[shape];
      next = std::exchange(end, end + 1 + 2 * size_t{shape.values});
      *next++ = product.factors[shape.splitSide];
    }
    *next++ = product.factors[1 - shape.splitSide];
    *next++ = product.answer;
  }
}

}  // namespace secc::runtime
