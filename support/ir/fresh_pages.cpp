#include "support/ir/fresh_pages.h"

#include <mimalloc.h>

#include <utility>

namespace secc::ir {

// Deleting a heap frees nothing that is in use. A sanitizer has an allocator of its own.
void useFreshPages() {
#ifndef SECC_SANITIZE
  thread_local mi_heap_t* current = nullptr;
  mi_heap_t* fresh = mi_heap_new();
  if (fresh == nullptr) return;
  mi_heap_set_default(fresh);
  if (mi_heap_t* last = std::exchange(current, fresh)) mi_heap_delete(last);
#endif
}

}  // namespace secc::ir
