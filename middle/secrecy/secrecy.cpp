#include "middle/secrecy/secrecy.h"

#include "middle/linearise/linearise.h"
#include "support/error.h"

namespace secc::middle {

struct Secrecy {};

void SecrecyDeleter::operator()(Secrecy* secrecy) const {
  delete secrecy;
}

OwnedSecrecy inferSecrecy(ir::Program&) {
  return OwnedSecrecy(new Secrecy);
}

void reportLeaks(const Secrecy&, const Options&, Diagnostics&) {}

void linearise(ir::Program&, OwnedSecrecy) {
  throw InternalError("linearisation is not built yet");
}

}  // namespace secc::middle
