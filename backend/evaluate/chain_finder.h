#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "backend/evaluate/bytecode.h"
#include "backend/evaluate/evaluate.h"

namespace secc::backend::evaluator {

/// Watches a run for its longest chain of requests, in which each needs an answer to the last.
class ChainFinder {
 public:
  ChainFinder(const Bytecode& code, size_t registers) : code_(code), registers_(registers) {}

  /// To be called after each operation, with the registers as it left them.
  void follow(uint32_t position, std::span<const Int256> values);

  Chain longest() const;

 private:
  struct Link;
  /// The longest chain that a value waits for; null if it waits for none.
  using Wait = std::shared_ptr<Link>;

  /// The end of a chain: requests in a row, all from one operation.
  struct Link {
    Link(Wait earlier, uint32_t position, uint64_t length)
        : earlier(std::move(earlier)), position(position), length(length) {}
    ~Link();

    Wait earlier;
    uint32_t position;
    uint64_t length;  ///< Of the whole chain.
  };

  static uint64_t lengthOf(const Wait& wait) { return wait ? wait->length : 0; }
  static const Wait& longer(const Wait& first, const Wait& second) {
    return lengthOf(second) > lengthOf(first) ? second : first;
  }

  Wait request(uint32_t position);
  void forget(uint64_t address, uint64_t cells);
  void call(const Operation& operation);
  void returnWith(Wait result);
  void save(const std::vector<uint32_t>& registers);
  void restore(const std::vector<uint32_t>& registers);

  const Bytecode& code_;
  std::vector<Wait> registers_;
  std::map<uint64_t, Wait> cells_;  ///< Only those that wait.
  std::vector<const Operation*> calls_;
  std::vector<Wait> saved_;
  Wait operands_;  ///< Of the next request.
  Wait longest_;
};

}  // namespace secc::backend::evaluator
