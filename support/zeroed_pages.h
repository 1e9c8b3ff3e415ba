#pragma once

#include <cstddef>
#include <span>

namespace secc {

/// Bytes that start as zeros, of which only the pages that are touched cost memory.
class ZeroedPages {
 public:
  ZeroedPages() = default;
  ~ZeroedPages();
  ZeroedPages(const ZeroedPages&) = delete;
  ZeroedPages& operator=(const ZeroedPages&) = delete;

  size_t size() const { return size_; }
  /// May move the bytes, but copies none. Throws `RunError` if the system has no room.
  void growTo(size_t bytes);

  template <typename Item>
  std::span<Item> as() const {
    return {static_cast<Item*>(pages_), size_ / sizeof(Item)};
  }

 private:
  void* pages_ = nullptr;
  size_t size_ = 0;
};

}  // namespace secc
