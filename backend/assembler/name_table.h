#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "backend/assembler/program.h"

namespace secc::assembler {

/// Numbers names in order of first sight. It probes one flat array: a compiled program has a
/// label every few cells, and a node for each would be most of the time spent parsing.
class NameTable {
 public:
  NameId intern(std::string_view name) {
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(name));
    Slot& slot = find(hash, name);
    if (slot.id != kNone) return slot.id;
    const NameId id = nextIndex(names_);
    slot = {hash, id};
    names_.push_back(name);
    if (names_.size() * 2 > slots_.size()) grow();
    return id;
  }

  std::vector<std::string_view> release() && { return std::move(names_); }

 private:
  static constexpr size_t kFirstSize = 256;

  struct Slot {
    uint32_t hash = 0;
    NameId id = kNone;
  };

  /// The slot of `name`, or the free one where it belongs.
  Slot& find(uint32_t hash, std::string_view name) {
    for (size_t index = hash;; ++index) {
      Slot& slot = slots_[index & (slots_.size() - 1)];
      if (slot.id == kNone || (slot.hash == hash && names_[slot.id] == name)) return slot;
    }
  }

  void grow() {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 2))) {
      if (slot.id != kNone) find(slot.hash, {}) = slot;  // No name is empty: the slot is free.
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSize);
  std::vector<std::string_view> names_;
};

}  // namespace secc::assembler
