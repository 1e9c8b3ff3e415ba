#include "runtime/host/round.h"

#include <algorithm>
#include <array>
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
        for (const auto& [sum, result, factorWidth] : layer) {
          if (factorWidth) continue;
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

void mergeProducts(Round& round, const Destinations& destinations, std::vector<Cell>& zeros) {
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

/// Those that are added and those that are subtracted make two totals, so that none is inverted.
void findTotals(Round& round, const Destinations& destinations, std::vector<Cell>& zeros) {
  std::array<std::unordered_map<const Ciphertext*, uint32_t>, 2> totals;
  for (Cell& answer : std::exchange(round.answers, {})) {
    const auto [sum, sign] = destinations.of(answer);
    const auto [total, isFirst] = totals[sign > 0 ? 1 : 0].try_emplace(sum, round.answers.size());
    round.totalOf.push_back(total->second);
    (isFirst ? round.answers : zeros).push_back(std::move(answer));
  }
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

std::vector<HeldValue> valuesIn(const CellArithmetic& arithmetic, std::span<const Cell> cells) {
  const Modulus& modulus = arithmetic.modulus();
  std::vector<HeldValue> values;
  values.reserve(cells.size());
  for (const Cell& cell : cells) {
    if (cell.get<Ciphertext>() != nullptr) {
      values.emplace_back(cell.fraction());
    } else {
      values.emplace_back(mpz_class(modulus.x(arithmetic.toValue(cell)) % modulus.nSquared()));
    }
  }
  return values;
}

std::vector<Cell> mergeAnswers(std::span<Round> rounds) {
  std::vector<Cell> zeros;
  const auto hasRequests = [](const Round& round) { return !round.requests.empty(); };
  if (std::ranges::none_of(rounds, hasRequests)) return zeros;
  const Destinations destinations(rounds);
  for (Round& round : rounds) {
    mergeProducts(round, destinations, zeros);
    findTotals(round, destinations, zeros);
  }
  return zeros;
}

}  // namespace secc::runtime
