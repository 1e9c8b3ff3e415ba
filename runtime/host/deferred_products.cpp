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
  const Sum sum{remainderOf(a), remainderOf(b)};
  if (std::min(sum.first, sum.second) == 0 && (sum.first == 0 || sum.second == 0)) {
    return static_cast<uint32_t>(sum.first + sum.second);
  }
  return append(sum);
}

int64_t DeferredProducts::remainderOf(const Cell& cell) {
  const Ciphertext* ciphertext = cell.get<Ciphertext>();
  if (ciphertext == nullptr) return 0;
  return cell.isInverted() ? -int64_t{ciphertext->remainder} : int64_t{ciphertext->remainder};
}

// A sum is newer than its parts, so the newest node has its whole weight.
std::vector<DeferredProducts::Term> DeferredProducts::termsOf(int64_t remainder,
                                                              const mpz_class& modulus) const {
  std::map<int64_t, mpz_class, std::greater<>> weights;
  const auto credit = [&](int64_t part, const mpz_class& weight) {
    if (part != 0) weights[std::abs(part)] += part < 0 ? -weight : weight;
  };
  credit(remainder, 1);
  std::vector<Term> terms;
  while (!weights.empty()) {
    auto newest = weights.extract(weights.begin());
    mpz_class& weight = newest.mapped();
    weight %= modulus;
    const std::variant<Sum, Product>& node = nodes_[newest.key() - 1];
    if (const Sum* sum = std::get_if<Sum>(&node)) {
      credit(sum->first, weight);
      credit(sum->second, weight);
    } else {
      terms.push_back({&std::get<Product>(node), std::move(weight)});
    }
  }
  std::ranges::reverse(terms);
  return terms;
}

}  // namespace secc::runtime
