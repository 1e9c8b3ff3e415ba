#include "runtime/host/round.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace secc::runtime {
namespace {

/// The first value on an answer's way that something else needs too, and how it counts there.
struct Destination {
  const Ciphertext* sum = nullptr;
  int64_t sign = 1;
};

class Destinations {
 public:
  explicit Destinations(std::span<const Round> rounds) {
    for (const Round& round : std::views::reverse(rounds)) {
      for (const auto& layer : std::views::reverse(round.layers)) {
        for (const auto& [sum, result] : layer) {
          follow(sum.ciphertext, result);
          follow(sum.addend, result);
        }
      }
    }
  }

  Destination of(const Cell& cell) const {
    const auto found = known_.find(cell.get<Ciphertext>());
    return found == known_.end() ? Destination{cell.get<Ciphertext>()} : found->second;
  }

 private:
  void follow(const Cell& summand, const Cell& result) {
    // The work that makes it holds it, and so does this one use.
    if (summand.get<Ciphertext>() == nullptr || summand.owners() != 2) return;
    const auto [sum, sign] = of(result);
    known_[summand.get<Ciphertext>()] = {sum, summand.isInverted() ? -sign : sign};
  }

  std::unordered_map<const Ciphertext*, Destination> known_;
};

bool hasProducts(const Round& round) {
  return std::ranges::any_of(round.requests, [](const Request& request) {
    return std::holds_alternative<ProductSum>(request);
  });
}

}  // namespace

uint32_t OperandList::add(const BoundedCell& operand) {
  const auto& [cell, bound] = operand;
  const auto next = static_cast<uint32_t>(cells_.size());
  if (const Ciphertext* ciphertext = cell.get<Ciphertext>()) {
    const uintptr_t identity =
        reinterpret_cast<uintptr_t>(ciphertext) + (cell.isInverted() ? 1 : 0);
    const auto [found, isNew] = numbers_.emplace(identity, next);
    if (!isNew) {
      port::Bound& known = bounds_[found->second];
      const bool isTighter = known == port::Bound::none() || bound.bits < known.bits;
      if (bound != port::Bound::none() && isTighter) known = bound;
      return found->second;
    }
  }
  return addApart(operand);
}

uint32_t OperandList::addApart(const BoundedCell& operand) {
  cells_.push_back(operand.cell);
  bounds_.push_back(operand.bound);
  return static_cast<uint32_t>(cells_.size() - 1);
}

std::vector<Operand> OperandList::with(std::vector<mpz_class> numbers) const {
  std::vector<Operand> operands;
  for (size_t index = 0; index < numbers.size(); ++index) {
    operands.push_back({std::move(numbers[index]), bounds_[index]});
  }
  return operands;
}

std::vector<Cell> mergeProducts(std::span<Round> rounds) {
  std::vector<Cell> zeros;
  if (std::ranges::none_of(rounds, hasProducts)) return zeros;
  const Destinations destinations(rounds);
  for (Round& round : rounds) {
    struct First {
      size_t request;
      int64_t sign;
    };
    std::unordered_map<const Ciphertext*, First> firsts;
    std::vector<Cell> answers = std::exchange(round.answers, {});
    auto answer = answers.begin();
    for (Request& request : std::exchange(round.requests, {})) {
      if (const auto* product = std::get_if<ProductSum>(&request)) {
        const auto [sum, sign] = destinations.of(*answer);
        const auto [first, isFirst] = firsts.emplace(sum, First{round.requests.size(), sign});
        if (!isFirst) {
          auto& terms = std::get<ProductSum>(round.requests[first->second.request]).terms;
          terms.push_back(product->terms.front());
          terms.back().weight = sign * first->second.sign;
          zeros.push_back(std::move(*answer++));
          continue;
        }
      }
      for (size_t left = answerCount(request); left > 0; --left) {
        round.answers.push_back(std::move(*answer++));
      }
      round.requests.push_back(std::move(request));
    }
  }
  return zeros;
}

}  // namespace secc::runtime
