#include "heap/wipe.h"

#include "os/libc.h"

namespace secheap::heap {
namespace {

Atomic<uintptr_t> written;

} // namespace

void zeroSparingly(uintptr_t address, size_t size) {
  constexpr size_t kGlance = 64; // Enough to tell most pages that were used.
  const size_t page = os::pageSize();
  const uintptr_t end = address + size;
  uintptr_t dirtyFrom = address;
  // In a smaller block, the extra page faults would outweigh the little there is to save.
  if (size >= 4 * page) {
    for (uintptr_t at = alignUp(address, page); at + page <= end; at += page) {
      if (!isWiped(at, kGlance) || !isWiped(at, page))
        continue;
      os::libc->memset(pointerTo(dirtyFrom), 0, at - dirtyFrom);
      dirtyFrom = at + page;
    }
  }
  os::libc->memset(pointerTo(dirtyFrom), 0, end - dirtyFrom);
}

uintptr_t findWritten(uintptr_t start, size_t bytes) {
  if (SECHEAP_LIKELY(isWiped(start, bytes)))
    return 0;
  uintptr_t at = start;
  while (at + 1 < start + bytes && loadFrom<char>(at) == 0)
    at++;
  return at;
}

void reportWritten(uintptr_t address, report::Caller caller) {
  // What was noted earlier may be in use again.
  const map::Place place = map::describe(address);
  report::raise({report::Kind::HeapUseAfterFree, caller, report::Access::PastWrite, address, 1,
                 place.kind == map::Place::Live ? map::Place{map::Place::Freed} : place});
}

void reportWrittenIn(uintptr_t start, size_t bytes, report::Caller caller) {
  if (const uintptr_t address = findWritten(start, bytes)) {
    reportWritten(address, caller);
    zeroSparingly(start, bytes);
  }
}

void noteWritten(Range unused) {
  if (const uintptr_t address = findWritten(unused.low, unused.bytes())) {
    written.store(address);
    zeroSparingly(address, unused.high - address);
  }
}

uintptr_t takeWritten() { return SECHEAP_LIKELY(written.load() == 0) ? 0 : written.exchange(0); }

} // namespace secheap::heap
