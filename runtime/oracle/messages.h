#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/oracle/circuits.h"
#include "runtime/oracle/requests.h"
#include "runtime/oracle/wire.h"

/// The payloads of requests and answers.
namespace secc::runtime::wire {

/// Protocol 1 has only selections, and sends every operand as it is.
std::string encodeOpenRequest(const Batch& batch, const PublicKey& key);
Batch parseOpenRequest(std::string_view payload, const PublicKey& key);

/// One request of protocol 2, on values with those bounds.
void appendRequest(std::string& bytes, const Request& request);
Request readRequest(Reader& reader, std::span<const port::Bound> bounds);

struct BlindRequest {
  std::string point;  ///< The host's, for the transfers.
  std::vector<Pack> packs;
  std::vector<Request> requests;  ///< On slots; an open value is `kNoSlot`.
  std::vector<uint64_t> matrix;   ///< Of the transfers for all circuits' inputs.
};

std::string encodeBlindRequest(const BlindRequest& request, const PublicKey& key);
/// The result names only slots that it has, and its answers fit a message.
BlindRequest parseBlindRequest(std::string_view payload, const PublicKey& key);

/// How many ciphertexts the key holder returns for a request on slots.
size_t replyCount(const Request& request);

struct Answers {
  std::vector<uint64_t> table;  ///< Of the garbled circuits; none in protocol 1.
  std::vector<mpz_class> ciphertexts;
};

struct AnswersDue {
  size_t tableWords = 0;
  size_t ciphertexts = 0;

  size_t bytes(const PublicKey& key) const;
};

AnswersDue answersDue(std::span<const Request> requests, const CircuitLayout& layout);

std::string encodeAnswers(const Answers& answers, const PublicKey& key);
Answers parseAnswers(std::string_view payload, AnswersDue due, const PublicKey& key);

}  // namespace secc::runtime::wire
