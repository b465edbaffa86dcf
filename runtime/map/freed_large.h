// The large blocks that were freed last. Their addresses may have left the heap, and then only this
// can explain a fault or a second free. It takes no lock, so an entry can be stale or torn.
#pragma once

#include "map/notes.h"

namespace secheap::map {

struct FreedLarge {
  uintptr_t start;
  size_t size;
  Origin origin;
};

void rememberFreedLarge(uintptr_t start, size_t size, const Origin &origin);

// The last that held `address`. Someone else may have mapped it since.
bool findFreedLarge(uintptr_t address, FreedLarge &found);

} // namespace secheap::map
