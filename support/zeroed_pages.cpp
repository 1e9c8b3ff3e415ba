#include "support/zeroed_pages.h"

#include <sys/mman.h>

#include <string>

#include "support/error.h"

namespace secc {

ZeroedPages::~ZeroedPages() {
  if (size_ != 0) munmap(pages_, size_);
}

void ZeroedPages::growTo(size_t bytes) {
  if (bytes <= size_) return;
  void* pages = size_ == 0 ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
                           : mremap(pages_, size_, bytes, MREMAP_MAYMOVE);
  if (pages == MAP_FAILED) {
    throw RunError("the system has no memory for " + std::to_string(bytes) + " bytes");
  }
  pages_ = pages;
  size_ = bytes;
}

}  // namespace secc
