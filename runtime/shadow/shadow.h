// backend=shadow: the process's own malloc places the blocks, and the shadow index checks it.
#pragma once

#include "heap/heap.h"
#include "os/module.h"

namespace secheap::shadow {

// False, after a warning, if no other malloc is there.
bool start(heap::Allocator &made);
bool isInUse();

// For stats=1: whose malloc it is, which of glibc's records are checked, and why not more.
struct Standing {
  const char *allocator;
  unsigned level;
  const char *limit; // Null if nothing is off.
};
Standing standing();

// Where the parts of that lie, for a reader outside the process.
struct StandingPlaces {
  const char *const *allocator;
  const unsigned *level;
  const char *const *limit;
  const char *const *whyAbandoned; // It takes the limit's place once the index is off.
};
extern SECHEAP_HIDDEN const StandingPlaces standingPlaces;

// The allocator's own functions of these names, where it has them. Else they are null.
struct Tuning {
  void *mallinfo, *mallinfo2, *mallocStats, *mallocInfo, *mallocTrim, *mallopt;
};
const Tuning &tuning();

template <class Lookup> Tuning tuningBy(Lookup lookup) {
  return {lookup("mallinfo"),    lookup("mallinfo2"),   lookup("malloc_stats"),
          lookup("malloc_info"), lookup("malloc_trim"), lookup("mallopt")};
}

// Before a report. If code has been loaded that calls the allocator by other names, the index is
// wrong: this then turns it off for good, and returns false.
bool isIndexTrusted();

// The same for a report on this address. Code that moves the break may have been loaded too.
bool isTrustedAbout(uintptr_t address);

} // namespace secheap::shadow
