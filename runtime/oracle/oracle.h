#pragma once

#include <gmpxx.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/oracle/requests.h"
#include "runtime/oracle/ring_batch.h"

namespace secc::runtime {

/// How a run's batches were spread over machines.
struct Spread {
  unsigned ranks = 1;
  uint64_t parts = 0;           ///< Each is one exchange of one rank with its oracle.
  uint64_t handedRequests = 0;  ///< By rank 0 to the others.
  uint64_t bytesBetweenRanks = 0;
  /// Of work that only rank 0 does: the time between batches, and that of dealing them.
  double unsharedSeconds = 0;
};

class Session;

/// The key holder, as the host sees it.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// One round trip. It gives the answers to each request in turn, as ciphertexts.
  /// Throws `RunError`.
  virtual std::vector<mpz_class> answer(const Batch& batch) = 0;

  /// The same round trip for the machine, which gets the batch's totals.
  virtual std::vector<Residue> answerInRing(const ResidueRing& ring, RingBatch batch);

  /// While this host has nothing to do, the oracle makes randomness for later answers. It is
  /// told when that ends, since the two may share a core.
  virtual void setIdle(bool /*isIdle*/) {}

  /// The connection on which this machine can work on shares.
  virtual Session& session() = 0;

  /// How many have passed so far, both ways together.
  virtual uint64_t bytes() const = 0;

  virtual Spread spread() const { return {}; }
};

/// Both sides make randomness ahead on idle cores, so set the `ThreadLimit` first.
struct OracleOptions {
  /// How long a command may stay silent, besides an allowance for the size of the batch.
  /// Zero waits for ever.
  std::chrono::milliseconds timeout = std::chrono::seconds(120);
  /// Once it is true, a wait throws.
  const std::atomic<bool>* cancel = nullptr;
};

/// An oracle in this process, which exchanges the same messages as any other.
std::unique_ptr<Oracle> makeLocalOracle(const PrivateKey& key, const OracleOptions& options = {});

/// Starts the shell command `command`, and checks that it is an oracle for `key`: another key or
/// release throws `InputError`, any other failure `RunError`. Destroying the result ends the
/// command and the processes that it started.
std::unique_ptr<Oracle> connectOracle(const std::string& command, const PublicKey& key,
                                      const OracleOptions& options = {});

/// Answers a host over two file descriptors until it closes `input`. Throws `InputError` if the
/// host has another key or protocol version or sends nonsense, and `RunError` if it is lost.
void serveOracle(const PrivateKey& key, int input, int output,
                 const std::atomic<bool>* cancel = nullptr);

}  // namespace secc::runtime
