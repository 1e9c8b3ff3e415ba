// How messages get from a host to a key holder and back.

#include <algorithm>
#include <cmath>
#include <sstream>

#include "runtime/crypto/cancel.h"
#include "runtime/oracle/channel.h"
#include "runtime/oracle/child_process.h"
#include "runtime/oracle/key_holder.h"
#include "runtime/oracle/oracle.h"
#include "runtime/oracle/session.h"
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

/// Some ten times what one slow core needs for so many decryptions and encryptions.
milliseconds allowance(size_t operations, unsigned keyBits) {
  constexpr double kMillisecondsAt2048Bits = 20;
  const double each = kMillisecondsAt2048Bits * std::pow(keyBits / 2048.0, 3);
  return milliseconds(std::llround(each * static_cast<double>(operations)));
}

void send(Channel& channel, const wire::Message& message) {
  channel.write(wire::encodeHeader(message));
  channel.write(message.payload);
}

class LocalLink final : public Link {
 public:
  LocalLink(const PrivateKey& key, const std::atomic<bool>* cancel) : keyHolder_(key, cancel) {}

  wire::Message exchange(const wire::Message& request, std::span<const wire::Header> /*due*/,
                         size_t /*operations*/) override {
    return keyHolder_.reply(request);
  }

 private:
  KeyHolder keyHolder_;
};

class CommandLink final : public Link {
 public:
  CommandLink(const std::string& command, const PublicKey& key, const OracleOptions& options)
      : keyBits_(key.bits()),
        options_(options),
        process_(command),
        channel_(process_.output(), process_.input(), options.cancel,
                 [this] { process_.lendTerminalIfWanted(); }) {
    converse(0, [&] { greet(channel_, wire::Role::Host, key); });
  }

  wire::Message exchange(const wire::Message& request, std::span<const wire::Header> due,
                         size_t operations) override {
    wire::Message reply;
    converse(operations, [&] {
      send(channel_, request);
      reply = receive(due);
    });
    return reply;
  }

  void hint(wire::Kind kind) override try { send(channel_, {kind}); } catch (const RunError&) {
    return;  // The next exchange meets the same failure, and words it.
  }

 private:
  wire::Message receive(std::span<const wire::Header> due) {
    const wire::Header header = wire::parseHeader(channel_.read(wire::kHeaderBytes));
    if (header.kind == wire::Kind::Refusal) {
      throw RunError("the oracle refused: " +
                     wire::parseRefusal(channel_.read(header.payloadBytes)));
    }
    if (std::ranges::find(due, header) == due.end()) {
      throw wire::Malformed("its reply does not hold the answers that were due");
    }
    return {header.kind, channel_.read(header.payloadBytes)};
  }

  /// Runs one exchange, and words its failures for the user.
  template <typename Exchange>
  void converse(size_t operations, const Exchange& exchange) {
    const bool isPatient = options_.timeout.count() == 0;
    const milliseconds patience =
        isPatient ? options_.timeout : options_.timeout + allowance(operations, keyBits_);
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
    }
    process_.reclaimTerminal();
  }

  unsigned keyBits_;
  OracleOptions options_;
  ChildProcess process_;
  Channel channel_;
};

void answerRequests(Channel& channel, KeyHolder& keyHolder) {
  while (!channel.atEnd()) {
    try {
      const wire::Header header = wire::parseHeader(channel.read(wire::kHeaderBytes));
      if (header == wire::Header{wire::Kind::Stock}) {
        while (channel.isSilent() && keyHolder.stockSome()) continue;
      } else if (header != wire::Header{wire::Kind::Pause}) {
        send(channel, keyHolder.reply({header.kind, channel.read(header.payloadBytes)}));
      }
    } catch (const wire::Malformed& error) {
      send(channel, wire::refusal(error.what()));
      throw;
    }
  }
}

}  // namespace

std::unique_ptr<Oracle> makeLocalOracle(const PrivateKey& key, const OracleOptions& options) {
  return startSession(std::make_unique<LocalLink>(key, options.cancel), key.publicKey(),
                      options.protocol);
}

std::unique_ptr<Oracle> connectOracle(const std::string& command, const PublicKey& key,
                                      const OracleOptions& options) {
  return startSession(
      blamingTheOracle([&] { return std::make_unique<CommandLink>(command, key, options); }), key,
      options.protocol);
}

void serveOracle(const PrivateKey& key, int input, int output, const std::atomic<bool>* cancel) {
  Channel channel(input, output, cancel);
  try {
    greet(channel, wire::Role::Oracle, key.publicKey());
    KeyHolder keyHolder(key, cancel);
    answerRequests(channel, keyHolder);
  } catch (const Channel::Closed&) {
    throw RunError("the host was lost in the middle of an exchange");
  } catch (const wire::Malformed& error) {
    throw InputError(std::string("the host sent nonsense: ") + error.what());
  }
}

}  // namespace secc::runtime
