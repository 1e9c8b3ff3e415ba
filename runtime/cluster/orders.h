#pragma once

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
  enum Verdict : uint32_t { kOpen, kBlind, kBadInput, kFailed };

  Verdict verdict = kFailed;
  std::string error{};
  uint32_t oracleBytes = 0;  ///< Since the last reply.
  std::vector<mpz_class> answers{};
};

std::string encode(const Connection& connection);
std::string encode(const Batch& batch);
std::string encode(const Reply& reply);

/// These throw `RunError` on anything else.
Connection parseConnection(std::string_view message);
Batch parseBatch(std::string_view message);
Reply parseReply(std::string_view message);

}  // namespace secc::runtime::orders
