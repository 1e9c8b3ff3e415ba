#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "support/image/port_protocol.h"

namespace secc::runtime {

/// The most that a run may print. Output waits for the end of the run, as a fault withholds it.
inline constexpr size_t kMaxOutputBytes = size_t{1} << 30;

/// Appends what C's `printf` prints for `format`, with `values` as `PrintSite` lays them out.
/// Throws `InputError` if they do not match, and `RunError` past `kMaxOutputBytes`.
void appendFormatted(std::string& output, std::string_view format,
                     std::span<const port::Number> values);

}  // namespace secc::runtime
