// A supplier keeps the record of what is free in place of the states, and makes the draws. The heap
// then maps memory and notes sizes as ever, but its slabs are on loan: it neither draws from them
// nor releases them by itself. Only a supplier needs this header, and pool.h.
#pragma once

#include "heap/arena.h"
#include "heap/large.h"
#include "heap/reclaim.h"

namespace secheap::heap {

// The caller holds no lock. Where a function returns false, the supplier has left, and the heap
// does the work itself.
struct Supplier {
  // As Arena::drawOne, but the slot's address is 0 if there is no memory.
  bool (*draw)(Lane lane, bool isExact, Draw &slot, Shape &shape);
  // Makes a claimed slot free.
  bool (*giveBack)(Draw slot);

  void (*admitLarge)(LargeEntry &entry, uintptr_t base, size_t bytes);
  void (*dropLarge)(LargeEntry &entry);

  // As Arena::beginAudit and Arena::trim.
  void (*audit)();
  bool (*trim)();

  // Its locks come before those of the arenas.
  void (*visitLocks)(os::LockVisitor visit);
};

inline bool isOnLoan(map::SlotTable *table) {
  return table && table->isSlab() && Slab::of(*table).isOnLoan.load();
}

} // namespace secheap::heap
