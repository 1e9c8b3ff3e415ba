// The two ends of the oracle's protocol.

#include <cmath>
#include <sstream>

#include "runtime/crypto/cancel.h"
#include "runtime/oracle/channel.h"
#include "runtime/oracle/child_process.h"
#include "runtime/oracle/oracle.h"
#include "runtime/oracle/protocol.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

using std::chrono::milliseconds;

/// Sends our greeting and checks the peer's.
void greet(Channel& channel, wire::Role self, const PublicKey& key) {
  const bool isHost = self == wire::Role::Host;
  const std::string peer = isHost ? "the oracle" : "the host";
  try {
    channel.write(wire::encodeGreeting(self, key));
  } catch (const Channel::Closed&) {
    // What the peer said before it went tells more than that it went.
    if (channel.atEnd()) throw;
  }

  const uint32_t version = wire::parseVersion(channel.read(wire::kPreambleBytes),
                                              isHost ? wire::Role::Oracle : wire::Role::Host);
  if (version != wire::kVersion) {
    throw InputError(peer + " speaks version " + std::to_string(version) +
                     " of the protocol, but this secc speaks version " +
                     std::to_string(wire::kVersion));
  }
  const std::string fingerprint = wire::parseFingerprint(channel.read(wire::kFingerprintBytes));
  if (fingerprint != key.fingerprint()) {
    throw InputError(peer + " has another key: its fingerprint is " +
                     shortFingerprint(fingerprint) + ", not " +
                     shortFingerprint(key.fingerprint()));
  }
}

/// Some ten times what one slow core needs for so many sign tests and answers.
milliseconds allowance(size_t operations, unsigned keyBits) {
  constexpr double kMillisecondsAt2048Bits = 20;
  const double each = kMillisecondsAt2048Bits * std::pow(keyBits / 2048.0, 3);
  return milliseconds(std::llround(each * static_cast<double>(operations)));
}

class RemoteOracle final : public Oracle {
 public:
  RemoteOracle(const std::string& command, const PublicKey& key, const RemoteOracleOptions& options)
      : key_(key),
        options_(options),
        process_(command),
        channel_(process_.output(), process_.input(), options.cancel,
                 [this] { process_.lendTerminalIfWanted(); }) {
    converse(0, [this] { greet(channel_, wire::Role::Host, key_); });
  }

  std::vector<mpz_class> answer(std::span<const Selection> batch) override {
    size_t count = 0;
    for (const Selection& selection : batch) count += selection.answerCount();
    std::vector<mpz_class> answers;
    converse(batch.size() + count, [&] {
      channel_.write(wire::encodeRequest(batch, wire::numberBytes(key_)));
      answers = readAnswers(count);
    });
    return answers;
  }

 private:
  std::vector<mpz_class> readAnswers(size_t count) {
    const size_t numberBytes = wire::numberBytes(key_);
    const wire::Header header = wire::parseHeader(channel_.read(wire::kHeaderBytes));
    if (header.kind == wire::Kind::Refusal) {
      throw RunError("the oracle refused: " +
                     wire::parseRefusal(channel_.read(header.payloadBytes)));
    }
    if (header.kind != wire::Kind::Answers || header.payloadBytes != count * numberBytes) {
      throw wire::Malformed("its reply does not hold the " + std::to_string(count) +
                            " answers that were due");
    }
    std::vector<mpz_class> answers =
        wire::parseAnswers(channel_.read(header.payloadBytes), numberBytes);
    if (!key_.areCiphertexts(answers)) throw wire::Malformed("an answer is not a ciphertext");
    return answers;
  }

  /// Runs one exchange, and words its failures for the user.
  template <typename Exchange>
  void converse(size_t operations, const Exchange& exchange) {
    const bool isPatient = options_.timeout.count() == 0;
    const milliseconds patience =
        isPatient ? options_.timeout : options_.timeout + allowance(operations, key_.bits());
    channel_.setPatience(patience);
    try {
      exchange();
    } catch (const Channel::Closed&) {
      throwIfCancelled(options_.cancel);
      constexpr milliseconds kTimeToExit(500);
      throw RunError("the oracle was lost: its command " +
                     process_.awaitEnd(kTimeToExit).value_or("closed the connection"));
    } catch (const Channel::TimedOut&) {
      std::ostringstream message;
      message << "the oracle stalled: it was silent for "
              << std::chrono::duration<double>(patience).count() << " s";
      throw RunError(message.str());
    } catch (const wire::Malformed& error) {
      throw RunError(std::string("the oracle sent nonsense: ") + error.what());
    }
    process_.reclaimTerminal();
  }

  PublicKey key_;
  RemoteOracleOptions options_;
  ChildProcess process_;
  Channel channel_;
};

std::vector<Selection> readRequest(Channel& channel, const PublicKey& key) {
  const wire::Header header = wire::parseHeader(channel.read(wire::kHeaderBytes));
  if (header.kind != wire::Kind::Request) throw wire::Malformed("a message is not a request");
  return wire::parseRequest(channel.read(header.payloadBytes), wire::numberBytes(key));
}

void answerRequests(Channel& channel, Oracle& oracle, const PublicKey& key) {
  while (!channel.atEnd()) {
    try {
      const std::vector<mpz_class> answers = oracle.answer(readRequest(channel, key));
      channel.write(wire::encodeAnswers(answers, wire::numberBytes(key)));
    } catch (const wire::Malformed& error) {
      channel.write(wire::encodeRefusal(error.what()));
      throw;
    }
  }
}

}  // namespace

std::unique_ptr<Oracle> connectOracle(const std::string& command, const PublicKey& key,
                                      const RemoteOracleOptions& options) {
  return std::make_unique<RemoteOracle>(command, key, options);
}

void serveOracle(const PrivateKey& key, int input, int output, const std::atomic<bool>* cancel) {
  Channel channel(input, output, cancel);
  try {
    greet(channel, wire::Role::Oracle, key.publicKey());
    answerRequests(channel, *makeLocalOracle(key, cancel), key.publicKey());
  } catch (const Channel::Closed&) {
    throw RunError("the host was lost in the middle of an exchange");
  } catch (const wire::Malformed& error) {
    throw InputError(std::string("the host sent nonsense: ") + error.what());
  }
}

}  // namespace secc::runtime
