#include "runtime/oracle/session.h"

#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "runtime/oracle/blind_round.h"
#include "runtime/oracle/zero_stock.h"

namespace secc::runtime {
namespace {

using wire::Kind;

class Session final : public Oracle {
 public:
  Session(std::unique_ptr<Link> link, PublicKey key, OracleProtocol protocol)
      : link_(std::move(link)), key_(std::move(key)) {
    if (protocol == OracleProtocol::Open) return;
    zeros_.emplace(std::bind_front(&PublicKey::freshZeros, &key_), key_.lanes());
    // An oracle of protocol 1 takes this for a request of nothing, and answers it with nothing.
    constexpr std::array<wire::Header, 2> kDue = {
        {{Kind::Offer, kOfferBytes}, {Kind::OpenAnswers, 0}}};
    const wire::Message reply = exchange({Kind::OpenRequest}, kDue, 0);
    if (reply.kind == Kind::Offer) {
      transfers_.emplace(reply.payload);
    } else if (protocol == OracleProtocol::Blind) {
      throw InputError(
          "the oracle speaks only protocol 1, in which it would see the data; its key holder needs "
          "a newer secc");
    }
  }

  std::vector<mpz_class> answer(const Batch& batch) override {
    return blamingTheOracle([&] { return isBlind() ? askBlindly(batch) : askOpenly(batch); });
  }

  void setIdle(bool isIdle) override {
    if (!isBlind()) return;
    link_->hint(isIdle ? Kind::Stock : Kind::Pause);
    bytes_ += wire::kHeaderBytes;
  }

  bool isBlind() const override { return transfers_.has_value(); }
  uint64_t bytes() const override { return bytes_; }

 private:
  std::vector<mpz_class> askOpenly(const Batch& batch) {
    wire::AnswersDue due;
    for (const Request& request : batch.requests) due.ciphertexts += answerCount(request);
    return ask({Kind::OpenRequest, wire::encodeOpenRequest(batch, key_)}, Kind::OpenAnswers, due,
               batch.requests.size())
        .ciphertexts;
  }

  std::vector<mpz_class> askBlindly(const Batch& batch) {
    const BlindRound round(
        batch, key_, *transfers_, [&](size_t count) { return zeros_->take(count); }, tableWords_);
    zeros_->restock();
    const wire::Answers answers =
        ask({Kind::BlindRequest, wire::encodeBlindRequest(round.request(), key_)},
            Kind::BlindAnswers, round.due(), round.request().packs.size());
    tableWords_ += answers.table.size();
    return round.finish(answers);
  }

  wire::Answers ask(const wire::Message& request, Kind kind, wire::AnswersDue due,
                    size_t decryptions) {
    const wire::Header header{kind, due.bytes(key_)};
    const wire::Message reply = exchange(request, {&header, 1}, decryptions + due.ciphertexts);
    return wire::parseAnswers(reply.payload, due, key_);
  }

  wire::Message exchange(const wire::Message& request, std::span<const wire::Header> due,
                         size_t operations) {
    wire::Message reply = link_->exchange(request, due, operations);
    bytes_ += 2 * wire::kHeaderBytes + request.payload.size() + reply.payload.size();
    return reply;
  }

  std::unique_ptr<Link> link_;
  PublicKey key_;
  uint64_t bytes_ = 2 * (wire::kPreambleBytes + wire::kFingerprintBytes);
  std::optional<TransferReceiver> transfers_;
  uint64_t tableWords_ = 0;
  std::optional<ZeroStock<mpz_class>> zeros_;
};

}  // namespace

std::unique_ptr<Oracle> startSession(std::unique_ptr<Link> link, const PublicKey& key,
                                     OracleProtocol protocol) {
  return blamingTheOracle(
      [&] { return std::make_unique<Session>(std::move(link), key, protocol); });
}

}  // namespace secc::runtime
