#include "runtime/oracle/session.h"

#include <utility>

#include "runtime/oracle/blind_round.h"

namespace secc::runtime {

Session::Session(std::unique_ptr<Link> link, PublicKey key)
    : link_(std::move(link)), key_(std::move(key)) {
  const std::string_view offer = link_->receive(kOfferBytes);
  bytes_ += wire::kHeaderBytes + offer.size();
  const BaseAnswer base(offer);
  std::string message = base.reply;
  transfers_.emplace(base.pads, message, saltOf(offer, base.reply, kToHost));
  saltToKeyHolder_ = saltOf(offer, base.reply, kToKeyHolder);
  tell(wire::Kind::Begin, message);
  link_->flush(/*expectsAnswer=*/false);
}

std::vector<mpz_class> Session::freshZeros(size_t count) {
  if (!zeros_) zeros_.emplace(std::bind_front(&PublicKey::freshZeros, &key_), key_.lanes());
  return zeros_->take(count);
}

std::vector<mpz_class> Session::answer(const Batch& batch) {
  const BlindRound round(batch, key_, *transfers_, nextExtension(),
                         std::bind_front(&Session::freshZeros, this));
  zeros_->restock();
  std::vector<mpz_class> answers;
  ask(wire::Kind::Batch, round.message(), round.operations(), round.answerBytes(),
      [&](std::string_view answer) { answers = round.finish(answer); });
  wait();
  return answers;
}

void Session::setIdle(bool isIdle) try {
  tell(isIdle ? wire::Kind::Stock : wire::Kind::Pause, {});
  link_->flush(/*expectsAnswer=*/false);
} catch (const RunError&) {
  return;  // The next exchange meets the same failure, and words it.
}

void Session::tell(wire::Kind kind, std::string_view payload, size_t operations) {
  link_->send(kind, payload, operations);
  bytes_ += wire::kHeaderBytes + payload.size();
}

void Session::ask(wire::Kind kind, std::string_view payload, size_t operations, size_t answerBytes,
                  OnAnswer onAnswer) {
  tell(kind, payload, operations);
  link_->flush(/*expectsAnswer=*/true);
  due_.push_back({answerBytes, std::move(onAnswer)});
  while (due_.size() > 1 && link_->hasAnswer(due_.front().bytes)) takeAnswer();
}

void Session::wait() {
  while (!due_.empty()) takeAnswer();
}

void Session::takeAnswer() {
  const Due due = std::move(due_.front());
  due_.pop_front();
  bytes_ += wire::kHeaderBytes + due.bytes;
  blamingTheOracle([&] { due.onAnswer(link_->receive(due.bytes)); });
}

}  // namespace secc::runtime
