#pragma once

#include <string>

#include "support/file.h"

namespace secc::driver {

/// A small process that speaks for this one if it is killed, since launchers do not say which rank
/// they lost. It shares the connection to the launcher, which therefore hears of the loss only
/// afterwards, and then kills the other ranks together with their lookouts.
class Lookout {
 public:
  /// Call it before any thread starts.
  Lookout();

  /// What to say when this process ends; it replaces what was to be said.
  void leaveWord(const std::string& line);

 private:
  Descriptor pipe_;
};

}  // namespace secc::driver
