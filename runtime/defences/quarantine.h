// quarantine_kib: freed slots wait, first in first out, before they may be used again. A dangling
// pointer then meets no other block for that long. Each arena has a quarantine of its own.
#pragma once

#include "heap/heap.h"

namespace secheap::defences {

// The caller of these holds no lock.

// Takes a claimed slot of a slab, and frees those that have waited long enough.
void putInQuarantine(map::SlotTable &table, uintptr_t address, report::Caller caller);

// As heap::findWrittenAnywhere(), which cannot tell these slots from those being freed.
uintptr_t findWrittenInQuarantine(heap::Arena &arena);

void emptyQuarantine(heap::Arena &arena, report::Caller caller);

} // namespace secheap::defences
