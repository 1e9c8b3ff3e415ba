// How messages get from a host to a key holder and back.

#include <cmath>
#include <deque>
#include <sstream>

#include "runtime/crypto/cancel.h"
#include "runtime/oracle/channel.h"
#include "runtime/oracle/child_process.h"
#include "runtime/oracle/key_holder.h"
#include "runtime/oracle/oracle.h"
#include "runtime/oracle/session.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

using std::chrono::milliseconds;

/// Sends our greeting and checks the peer's.
void greet(Channel& channel, wire::Role self, const PublicKey& key) {
  const bool isHost = self == wire::Role::Host;
  const std::string peer = isHost ? "the oracle" : "the host";
  try {
    channel.write(wire::encodeGreeting(self, key));
    channel.flush();
  } catch (const Channel::Closed&) {
    // What the peer said before it went tells more than that it went.
    if (channel.atEnd()) throw;
  }

  const uint32_t version = wire::parseVersion(channel.read(wire::kPreambleBytes),
                                              isHost ? wire::Role::Oracle : wire::Role::Host);
  if (version != wire::kVersion) {
    throw InputError(peer + " speaks version " + std::to_string(version) +
                     " of the protocol, but this secc speaks version " +
                     std::to_string(wire::kVersion) + "; both need the same release");
  }
  const std::string fingerprint = wire::parseFingerprint(channel.read(wire::kFingerprintBytes));
  if (fingerprint != key.fingerprint()) {
    throw InputError(peer + " has another key: its fingerprint is " +
                     shortFingerprint(fingerprint) + ", not " +
                     shortFingerprint(key.fingerprint()));
  }
}

/// Some ten times what one slow core needs for so many decryptions and encryptions.
milliseconds allowance(size_t operations, unsigned keyBits) {
  constexpr double kMillisecondsAt2048Bits = 20;
  const double each = kMillisecondsAt2048Bits * std::pow(keyBits / 2048.0, 3);
  return milliseconds(std::llround(each * static_cast<double>(operations)));
}

void writeMessage(Channel& channel, wire::Kind kind, std::string_view payload) {
  channel.write(wire::encodeHeader({kind, payload.size()}));
  channel.write(payload);
}

void writeAnswer(Channel& channel, std::string_view answer, wire::Kind kind = wire::Kind::Answer) {
  writeMessage(channel, kind, answer);
  channel.flush();
}

class LocalLink final : public Link {
 public:
  LocalLink(const PrivateKey& key, const std::atomic<bool>* cancel)
      : keyHolder_(key, cancel), answers_{keyHolder_.offer()} {}

  void send(wire::Kind kind, std::string_view payload, size_t /*operations*/) override {
    if (auto answer = keyHolder_.take(kind, payload)) answers_.push_back(std::move(*answer));
  }
  void flush(bool /*expectsAnswer*/) override {}
  bool hasAnswer(size_t /*bytes*/) override { return true; }
  std::string_view receive(size_t /*bytes*/) override {
    last_ = std::move(answers_.front());
    answers_.pop_front();
    return last_;
  }

 private:
  KeyHolder keyHolder_;
  std::deque<std::string> answers_;
  std::string last_;
};

class CommandLink final : public Link {
 public:
  CommandLink(const std::string& command, const PublicKey& key, const OracleOptions& options)
      : keyBits_(key.bits()),
        options_(options),
        process_(command),
        channel_(process_.output(), process_.input(), options.cancel,
                 [this] { process_.lendTerminalIfWanted(); }) {
    converse([&] { greet(channel_, wire::Role::Host, key); });
  }

  void send(wire::Kind kind, std::string_view payload, size_t operations) override {
    operations_ += operations;
    converse([&] { writeMessage(channel_, kind, payload); });
  }

  void flush(bool expectsAnswer) override {
    if (expectsAnswer) allowed_.push_back(std::exchange(operations_, 0));
    converse([&] { channel_.flush(); });
  }

  bool hasAnswer(size_t bytes) override {
    bool isThere = false;
    converse([&] { isThere = channel_.has(wire::kHeaderBytes + bytes); });
    return isThere;
  }

  std::string_view receive(size_t bytes) override {
    std::string_view answer;
    converse([&] {
      requireOfPeer(readHeader() == wire::Header{wire::Kind::Answer, bytes},
                    "its reply does not hold the answers that were due");
      answer = channel_.read(bytes);
    });
    if (!allowed_.empty()) allowed_.pop_front();
    return answer;
  }

 private:
  static constexpr milliseconds kTimeToExit{500};

  wire::Header readHeader() {
    const wire::Header header = wire::parseHeader(channel_.read(wire::kHeaderBytes));
    if (header.kind != wire::Kind::Refusal) return header;
    throw RunError("the oracle refused: " + printable(channel_.read(header.payloadBytes)));
  }

  /// An oracle that has stopped listening may have said why.
  void throwIfRefused() try {
    channel_.setPatience(kTimeToExit);
    for (size_t left = allowed_.size() + 1; left > 0; --left) {
      channel_.read(readHeader().payloadBytes);
    }
  } catch (const Channel::Closed&) {
    return;
  } catch (const Channel::TimedOut&) {
    return;
  } catch (const Malformed&) {
    return;
  }

  /// Uses the channel, and words its failures for the user.
  template <typename Use>
  void converse(const Use& use) {
    const size_t operations = allowed_.empty() ? operations_ : allowed_.front();
    const bool isPatient = options_.timeout.count() == 0;
    const milliseconds patience =
        isPatient ? options_.timeout : options_.timeout + allowance(operations, keyBits_);
    channel_.setPatience(patience);
    try {
      use();
    } catch (const Channel::Closed&) {
      throwIfCancelled(options_.cancel);
      throwIfRefused();
      throw RunError("the oracle was lost: its command " +
                     process_.awaitEnd(kTimeToExit).value_or("closed the connection"));
    } catch (const Channel::TimedOut&) {
      std::ostringstream message;
      message << "the oracle stalled: it was silent for "
              << std::chrono::duration<double>(patience).count() << " s";
      throw RunError(message.str());
    }
    process_.reclaimTerminal();
  }

  unsigned keyBits_;
  OracleOptions options_;
  ChildProcess process_;
  Channel channel_;
  /// The decryptions and encryptions that come before each answer that is due, and after the last.
  std::deque<size_t> allowed_;
  size_t operations_ = 0;
};

void answerRequests(Channel& channel, KeyHolder& keyHolder) {
  writeAnswer(channel, keyHolder.offer());
  while (!channel.atEnd()) {
    try {
      const wire::Header header = wire::parseHeader(channel.read(wire::kHeaderBytes));
      const auto answer = keyHolder.take(header.kind, channel.read(header.payloadBytes));
      if (answer) writeAnswer(channel, *answer);
      while (header.kind == wire::Kind::Stock && channel.isSilent() && keyHolder.stockSome()) {
      }
    } catch (const Malformed& error) {
      writeAnswer(channel, std::string_view(error.what()).substr(0, wire::kMaxRefusalBytes),
                  wire::Kind::Refusal);
      throw;
    }
  }
}

}  // namespace

std::unique_ptr<Oracle> makeLocalOracle(const PrivateKey& key, const OracleOptions& options) {
  return std::make_unique<Session>(std::make_unique<LocalLink>(key, options.cancel),
                                   key.publicKey());
}

std::unique_ptr<Oracle> connectOracle(const std::string& command, const PublicKey& key,
                                      const OracleOptions& options) {
  return blamingTheOracle([&] {
    return std::make_unique<Session>(std::make_unique<CommandLink>(command, key, options), key);
  });
}

void serveOracle(const PrivateKey& key, int input, int output, const std::atomic<bool>* cancel) {
  Channel channel(input, output, cancel);
  try {
    greet(channel, wire::Role::Oracle, key.publicKey());
    KeyHolder keyHolder(key, cancel);
    answerRequests(channel, keyHolder);
  } catch (const Channel::Closed&) {
    throw RunError("the host was lost in the middle of an exchange");
  } catch (const Malformed& error) {
    throw InputError(std::string("the host sent nonsense: ") + error.what());
  }
}

}  // namespace secc::runtime
