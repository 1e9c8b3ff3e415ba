#pragma once

#include <string>
#include <string_view>

#include "runtime/crypto/paillier.h"

/// Keys in python-paillier's JSON. No message shows any part of a secret key.
namespace secc::runtime {

inline constexpr size_t kMaxKeyFileBytes = size_t{1} << 16;

std::string writePublicKey(const PublicKey& key);
std::string writePrivateKey(const PrivateKey& key);

/// Read the content of the file `name`. A secret key will do for a public one.
PublicKey readPublicKey(std::string_view bytes, const std::string& name);
PrivateKey readPrivateKey(std::string_view bytes, const std::string& name);

/// Whether `text` is a key, which must then be neither quoted nor overwritten.
bool looksLikeKey(std::string_view text);

}  // namespace secc::runtime
