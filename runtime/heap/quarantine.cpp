#include "heap/quarantine.h"

#include "heap/sweep/sweep.h"
#include "heap/wipe.h"
#include "map/metadata.h"

namespace secheap::heap {
namespace {

// Slots leave in batches, which share the lock and overlap their cache misses.
constexpr size_t kBatch = 32;
constexpr size_t kBatchBytes = 4 * kKiB;

void setFree(uintptr_t address, report::Caller caller) {
  const map::Slot slot = map::slotAt(map::tableAt(address), address);
  SECHEAP_ASSERT(slot.state == map::kHeld);
  // Now, since its pages may go back to the kernel before it is used again.
  if (options->zero_on_free)
    checkWiped(address, slot.slotSize, caller);
  retire(slot, options->zero_on_free);
}

} // namespace

bool Quarantine::push(uintptr_t address, size_t slotSize) {
  if (!pages.back() || filled == kPageEntries) {
    Page *page = sparePages.popFront();
    if (!page && !(page = map::allocateMetadata<Page>()))
      return false;
    pages.pushBack(page);
    filled = 0;
  }
  pages.back()->entries[filled++] = address | slotSize / kMinAlignment << map::kAddressBits;
  bytes += slotSize;
  return true;
}

size_t Quarantine::takeOldest(size_t limit, uintptr_t *out, size_t most) {
  const os::Locked locked(lock);
  size_t count = 0;
  while (count < most && bytes > limit) {
    const uint64_t entry = pages.front()->entries[oldest++];
    bytes -= (entry >> map::kAddressBits) * kMinAlignment;
    out[count] = entry & ((uint64_t{1} << map::kAddressBits) - 1);
    __builtin_prefetch(pointerTo(out[count] + (entry >> map::kAddressBits) * kMinAlignment - 1));
    __builtin_prefetch(pointerTo(out[count++]));
    if (oldest == kPageEntries) {
      sparePages.pushFront(pages.popFront());
      oldest = 0;
    }
  }
  return count;
}

void Quarantine::shrinkTo(size_t limit, report::Caller caller) {
  uintptr_t leaving[kBatch];
  for (size_t count = kBatch; count == kBatch;) {
    count = takeOldest(limit, leaving, kBatch);
    for (size_t index = 0; index < count; index++)
      setFree(leaving[index], caller);
  }
}

void Quarantine::hold(uintptr_t address, size_t slotSize, report::Caller caller) {
  const size_t limit = options->quarantine_kib * kKiB;
  lock.lock();
  const bool held = push(address, slotSize);
  const bool full = bytes > limit + min(limit / 8, kBatchBytes);
  lock.unlock();
  if (!held)
    setFree(address, caller);
  if (full)
    shrinkTo(limit, caller);
}

void Quarantine::empty(report::Caller caller) { shrinkTo(0, caller); }

} // namespace secheap::heap
