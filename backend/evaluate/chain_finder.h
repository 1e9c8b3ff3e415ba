#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "backend/evaluate/bytecode.h"
#include "backend/evaluate/evaluate.h"

namespace secc::backend::evaluator {

/// Watches a run for its longest chain of requests, in which each needs an answer to the last.
class ChainFinder {
 public:
  ChainFinder(const Bytecode& code, size_t registers) : code_(code), registers_(registers) {}

  /// To be called after each operation, with the registers as it left them.
  void follow(uint32_t position, std::span<const Int256> values) {
    const Operation& operation = code_.operations[position];
    const auto a = [&]() -> const Wait& { return registers_[operation.a]; };
    const auto b = [&]() -> const Wait& { return registers_[operation.b]; };
    const auto set = [&](Wait wait) { registers_[operation.result] = std::move(wait); };
    const auto number = [&](uint32_t index) { return static_cast<uint64_t>(values[index].low); };
    switch (operation.opcode) {
      using enum Opcode;
      case Copy:
      case IfPositive:
      case IfNegative:
      case BitField:
        return set(a());
      case Choose:
        return set(values[operation.c].isZero() ? b() : a());
      case CipherAdd:
      case CipherSubtract:
        return set(longer(a(), b()));
      case CipherScale:
        return set(values[operation.b].isZero() ? nullptr : a());
      case CheckBound:  // Each ciphertext that a request sends is checked just before it.
        operands_ = longer(operands_, a());
        return;
      case SignTest:
      case Product:
      case Split:
      case Random:
        return set(request(position));
      case Load: {
        const auto cell = cells_.find(number(operation.a));
        return set(cell == cells_.end() ? nullptr : cell->second);
      }
      case Store:
        if (!b()) return forget(number(operation.a), 1);
        cells_[number(operation.a)] = b();
        return;
      case Clear:
        return forget(number(operation.a), number(operation.b));
      case Local:
      case Allocate:
        return forget(number(operation.result), number(operation.a));
      case Call:
        return call(operation);
      case Return:
        return returnWith(a());
      default:
        return;
    }
  }

  Chain longest() const {
    std::vector<const Link*> links;
    for (const Link* link = longest_.get(); link != nullptr; link = link->earlier.get()) {
      links.push_back(link);
    }
    Chain chain;
    std::map<SourceLocation, size_t> places;
    for (const Link* link : std::views::reverse(links)) {
      const auto [place, isNew] = places.try_emplace(code_.lineOf(link->position), chain.size());
      if (isNew) chain.push_back({place->first});
      chain[place->second].requests += link->length - lengthOf(link->earlier);
    }
    return chain;
  }

 private:
  struct Link;
  /// The longest chain that a value waits for; null if it waits for none.
  using Wait = std::shared_ptr<Link>;

  /// The end of a chain: requests in a row, all from one operation.
  struct Link {
    Link(Wait earlier, uint32_t position, uint64_t length)
        : earlier(std::move(earlier)), position(position), length(length) {}
    // In a loop, since a chain may be longer than the stack is deep.
    ~Link() {
      while (earlier.use_count() == 1) earlier = Wait(std::move(earlier->earlier));
    }

    Wait earlier;
    uint32_t position;
    uint64_t length;  ///< Of the whole chain.
  };

  static uint64_t lengthOf(const Wait& wait) { return wait ? wait->length : 0; }
  static const Wait& longer(const Wait& first, const Wait& second) {
    return lengthOf(second) > lengthOf(first) ? second : first;
  }

  Wait request(uint32_t position) {
    const auto entry = std::ranges::find_if(
        calls_, [&](const Operation* call) { return code_.calls[call->a].entersLibrary; });
    if (entry != calls_.end()) position = *entry - code_.operations.data();
    const Wait last = std::exchange(operands_, nullptr);
    const bool repeats = last && last->position == position;
    Wait made =
        std::make_shared<Link>(repeats ? last->earlier : last, position, lengthOf(last) + 1);
    longest_ = longer(longest_, made);
    return made;
  }

  void forget(uint64_t address, uint64_t cells) {
    cells_.erase(cells_.lower_bound(address), cells_.lower_bound(address + cells));
  }

  void call(const Operation& operation) {
    const CallSite& site = code_.calls[operation.a];
    if (site.mayReenter) save(code_.functions[site.caller].lasting);
    save(site.arguments);
    restore(code_.functions[site.callee].parameters);

    calls_.push_back(&operation);
  }

  void returnWith(Wait result) {
    if (calls_.empty()) return;
    const Operation& operation = *calls_.back();
    calls_.pop_back();
    const CallSite& site = code_.calls[operation.a];
    if (site.mayReenter) restore(code_.functions[site.caller].lasting);
    registers_[operation.result] = std::move(result);
  }

  void save(const std::vector<uint32_t>& registers) {
    for (const uint32_t index : registers) saved_.push_back(registers_[index]);
  }

  void restore(const std::vector<uint32_t>& registers) {
    for (const uint32_t index : std::views::reverse(registers)) {
      registers_[index] = std::move(saved_.back());
      saved_.pop_back();
    }
  }

  const Bytecode& code_;
  std::vector<Wait> registers_;
  std::map<uint64_t, Wait> cells_;  ///< Only those that wait.
  std::vector<const Operation*> calls_;
  std::vector<Wait> saved_;
  Wait operands_;  ///< Of the next request.
  Wait longest_;
};

}  // namespace secc::backend::evaluator
