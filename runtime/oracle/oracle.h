#pragma once

#include <gmpxx.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/crypto/paillier.h"

namespace secc::runtime {

/// One sign test and the calls of G that share it. All numbers are ciphertexts.
struct Selection {
  mpz_class tested;
  std::vector<mpz_class> ifPositive;
  std::vector<mpz_class> ifNegative;

  size_t answerCount() const { return ifPositive.size() + ifNegative.size(); }
  bool operator==(const Selection&) const = default;
};

/// What a run has asked of its oracle.
struct RequestCounts {
  uint64_t gCalls = 0;
  uint64_t signTests = 0;
  uint64_t roundTrips = 0;
};

/// The key holder's side of G.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// One round trip. For each selection in turn, an answer for each of `ifPositive` and then of
  /// `ifNegative`: a fresh encryption of that value if `tested` has that sign, else of 0.
  /// Throws `RunError`.
  virtual std::vector<mpz_class> answer(std::span<const Selection> batch) = 0;
};

/// An oracle in this process. It makes randomness ahead on idle cores, from now on, so set the
/// `ThreadLimit` first. Once `*cancel` is true, `answer` throws soon.
std::unique_ptr<Oracle> makeLocalOracle(const PrivateKey& key,
                                        const std::atomic<bool>* cancel = nullptr);

struct RemoteOracleOptions {
  /// How long the oracle may stay silent, besides an allowance for the size of the batch.
  /// Zero waits for ever.
  std::chrono::milliseconds timeout = std::chrono::seconds(120);
  const std::atomic<bool>* cancel = nullptr;
};

/// Starts the shell command `command`, and checks that it is an oracle for `key`: another key or
/// protocol version throws `InputError`, any other failure `RunError`. Destroying the result ends
/// the command and the processes that it started.
std::unique_ptr<Oracle> connectOracle(const std::string& command, const PublicKey& key,
                                      const RemoteOracleOptions& options = {});

/// Answers a host over two file descriptors until it closes `input`. Throws `InputError` if the
/// host has another key or protocol version or sends nonsense, and `RunError` if it is lost.
void serveOracle(const PrivateKey& key, int input, int output,
                 const std::atomic<bool>* cancel = nullptr);

}  // namespace secc::runtime
