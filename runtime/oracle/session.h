#pragma once

#include <memory>
#include <span>

#include "runtime/oracle/oracle.h"
#include "runtime/oracle/wire.h"

namespace secc::runtime {

/// What carries a host's messages to a key holder, once the two have greeted each other.
class Link {
 public:
  virtual ~Link() = default;

  /// The reply to `request`, which asks for so many decryptions and encryptions. Throws
  /// `wire::Malformed` unless its header is among those that are `due`.
  virtual wire::Message exchange(const wire::Message& request, std::span<const wire::Header> due,
                                 size_t operations) = 0;

  /// Sends an empty message that gets no reply, and that nothing depends on.
  virtual void hint(wire::Kind /*kind*/) {}
};

/// The host's side of a session. It agrees on the protocol first.
std::unique_ptr<Oracle> startSession(std::unique_ptr<Link> link, const PublicKey& key,
                                     OracleProtocol protocol);

/// Calls `action`, and blames the oracle for what it finds malformed.
template <typename Action>
auto blamingTheOracle(const Action& action) {
  try {
    return action();
  } catch (const wire::Malformed& error) {
    throw RunError(std::string("the oracle sent nonsense: ") + error.what());
  }
}

}  // namespace secc::runtime
