#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/oracle/oracle.h"

/// What ranks say to each other. All run one build of secc, so this is no stored format.
namespace secc::runtime::orders {

/// The first byte of a message from rank 0.
enum Kind : char { kConnect = 'C', kAnswer = 'B', kStop = 'S' };

struct Connection {
  std::string command;
  mpz_class modulus;
  OracleOptions options;
  unsigned threads = 0;
};

struct Reply {
  enum Verdict : uint32_t { kDone, kBadInput, kFailed };

  Verdict verdict = kFailed;
  std::string error{};
  uint32_t oracleBytes = 0;  ///< Since the last reply.
  std::vector<Residue> totals{};
};

std::string encode(const Connection& connection);
std::string encode(const RingBatch& batch, const ResidueRing& ring);
/// `ring` may be null if there are no totals.
std::string encode(const Reply& reply, const ResidueRing* ring);

/// These throw `RunError` on anything else.
Connection parseConnection(std::string_view message);
/// `fractions` gets those that the batch views.
RingBatch parseBatch(std::string_view message, const ResidueRing& ring,
                     std::deque<Fraction>& fractions);
Reply parseReply(std::string_view message, const ResidueRing& ring);

}  // namespace secc::runtime::orders
