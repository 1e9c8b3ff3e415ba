#pragma once

#include <string>
#include <vector>

#include "runtime/oracle/requests.h"
#include "runtime/oracle/wire.h"

/// Requests on ciphertexts, on the wire.
namespace secc::runtime::wire {

/// One request, on values with those bounds.
void appendRequest(std::string& bytes, const Request& request);
Request readRequest(Reader& reader, std::span<const port::Bound> bounds);

void appendPacks(std::string& bytes, std::span<const Pack> packs, const PublicKey& key);
/// They are well formed.
std::vector<Pack> readPacks(Reader& reader, const PublicKey& key);
/// Of all their slots.
std::vector<port::Bound> boundsIn(std::span<const Pack> packs);

struct BlindRequest {
  std::vector<Pack> packs;
  std::vector<Request> requests;  ///< On slots; an open value is `kNoSlot`.
};

void appendBlindRequest(std::string& bytes, const BlindRequest& request, const PublicKey& key);
/// The result names only slots that it has.
BlindRequest readBlindRequest(Reader& reader, const PublicKey& key);

/// How many ciphertexts the key holder returns for requests on slots.
size_t replyCount(std::span<const Request> requests);

}  // namespace secc::runtime::wire
