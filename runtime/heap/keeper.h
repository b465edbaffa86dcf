// Whoever keeps the record of what is free, where that is not the slot tables. The heap then maps
// memory and notes sizes as ever, but its slabs are on loan: it neither draws from them nor
// releases them by itself.
#pragma once

#include "heap/bucket.h"
#include "os/lock.h"

namespace secheap::heap {

struct Draw;

// A large block as its keeper was told of it. Only the keeper changes this.
struct LargeEntry {
  uintptr_t base;
  size_t bytes; // 0 while it is not on record.
};

// The caller holds no lock. Where a function returns false, the keeper has left, and the heap does
// the work itself.
struct Keeper {
  // The slot's address is 0 if there is no memory.
  bool (*draw)(Lane lane, Draw &slot);
  // Makes a held slot free.
  bool (*takeBack)(Draw slot);

  void (*admitLarge)(LargeEntry &entry, uintptr_t base, size_t bytes);
  void (*dropLarge)(LargeEntry &entry);

  // As Arena::audit and Arena::trim.
  void (*audit)();
  bool (*trim)();

  // Its locks come before all of the heap's.
  void (*visitLocks)(os::LockVisitor visit);
};

} // namespace secheap::heap
