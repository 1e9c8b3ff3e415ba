#include "runtime/machine/cell.h"

namespace secc::runtime {

static_assert(sizeof(Cell) == sizeof(Word));

// Out of line, so that the destructor of a word stays one test.
void Cell::release(Box* box) {
  if (--box->owners == 0) delete box;
}

}  // namespace secc::runtime
