#include "runtime/host/deferred_products.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>

#include "support/error.h"

namespace secc::runtime {

uint32_t DeferredProducts::append(std::variant<Sum, Product> node) {
  if (nodes_.size() == UINT32_MAX) {
    throw RunError("a run with no oracle may make and add at most " + std::to_string(UINT32_MAX) +
                   " products");
  }
  nodes_.push_back(std::move(node));
  return static_cast<uint32_t>(nodes_.size());
}

uint32_t DeferredProducts::multiply(const BoundedCell& left, const BoundedCell& right) {
  return append(Product{left, right});
}

uint32_t DeferredProducts::add(const Cell& a, const Cell& b) {
  const int64_t first = remainderOf(a);
  const int64_t second = remainderOf(b);
  if (std::min(first, second) == 0 && (first == 0 || second == 0)) {
    return static_cast<uint32_t>(first + second);
  }
  return append(Sum{first, second});
}

uint32_t DeferredProducts::scale(const Cell& cell, mpz_class factor) {
  return remainderOf(cell) == 0 ? 0 : append(Sum{remainderOf(cell), 0, std::move(factor)});
}

int64_t DeferredProducts::remainderOf(const Cell& cell) {
  const Ciphertext* ciphertext = cell.get<Ciphertext>();
  if (ciphertext == nullptr) return 0;
  return cell.isInverted() ? -int64_t{ciphertext->remainder} : int64_t{ciphertext->remainder};
}

// A sum is newer than its parts, so the newest node has its whole weights.
std::vector<DeferredProducts::Expansion> DeferredProducts::expand(
    std::span<const int64_t> remainders, const mpz_class& modulus, bool sharesSums) const {
  using Weights = std::map<size_t, mpz_class>;  // By expansion.
  std::map<int64_t, Weights, std::greater<>> pending;
  const auto credit = [&](int64_t part, size_t expansion, const mpz_class& weight) {
    if (part != 0) pending[std::abs(part)][expansion] += part < 0 ? -weight : weight;
  };
  const auto isShort = [](const auto& entry) { return entry.second.fits_slong_p(); };
  std::vector<Expansion> expansions(remainders.size());
  for (size_t index = 0; index < remainders.size(); ++index) credit(remainders[index], index, 1);
  while (!pending.empty()) {
    auto newest = pending.extract(pending.begin());
    Weights& weights = newest.mapped();
    const std::variant<Sum, Product>& node = nodes_[newest.key() - 1];
    const Sum* sum = std::get_if<Sum>(&node);
    if (sum != nullptr && sharesSums && weights.size() > 1 &&
        std::ranges::all_of(weights, isShort)) {
      for (const auto& [user, weight] : weights) {
        expansions[user].parts.emplace_back(expansions.size(), weight.get_si());
      }
      weights = {{expansions.size(), 1}};
      expansions.emplace_back();
    }
    for (auto& [user, weight] : weights) {
      weight %= modulus;
      if (sum != nullptr) {
        weight *= sum->factor;
        credit(sum->first, user, weight);
        credit(sum->second, user, weight);
      } else {
        expansions[user].terms.push_back({&std::get<Product>(node), std::move(weight)});
      }
    }
  }
  return expansions;
}

}  // namespace secc::runtime
