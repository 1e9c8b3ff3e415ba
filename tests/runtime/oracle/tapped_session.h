#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "runtime/oracle/key_holder.h"
#include "runtime/oracle/session.h"

namespace secc::runtime {

/// A host's session with a key holder in this process, and all that they have said.
struct TappedSession {
  explicit TappedSession(const PrivateKey& key)
      : keyHolder(key, nullptr), session(std::make_unique<Tap>(*this), key.publicKey()) {}

  /// They may change a message on its way.
  std::function<void(wire::Kind, std::string&)> onSend;
  std::function<void(std::string&)> onAnswer;

  KeyHolder keyHolder;
  std::vector<std::pair<wire::Kind, std::string>> sent;
  std::vector<std::string> answers{keyHolder.offer()};
  Session session;

 private:
  class Tap final : public Link {
   public:
    explicit Tap(TappedSession& owner) : owner_(owner) {}

    void send(wire::Kind kind, std::string_view payload, size_t /*operations*/) override {
      std::string& message = owner_.sent.emplace_back(kind, payload).second;
      if (owner_.onSend) owner_.onSend(kind, message);
      if (auto answer = owner_.keyHolder.take(kind, message)) owner_.answers.push_back(*answer);
    }
    void flush(bool /*expectsAnswer*/) override {}
    bool hasAnswer(size_t /*bytes*/) override { return true; }
    std::string_view receive(size_t bytes) override {
      last_ = owner_.answers.at(received_++);
      if (owner_.onAnswer) owner_.onAnswer(last_);
      requireOfPeer(last_.size() == bytes, "an answer has a wrong size");
      return last_;
    }

   private:
    TappedSession& owner_;
    size_t received_ = 0;
    std::string last_;
  };
};

}  // namespace secc::runtime
