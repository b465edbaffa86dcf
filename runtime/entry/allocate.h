// The fast paths of malloc and free. They take no lock and make no system call; whatever else there
// is to do, or to doubt, goes to the back end by a tail call.
#pragma once

#include "backend/queues.h"
#include "entry/start.h"

namespace secheap::entry {

// Sets errno if it fails.
void *allocateSlowly(size_t size, size_t alignment = heap::kMinAlignment, bool zeroed = false);

void releaseSlowly(void *block, const char *function, const abi::Site *site);

// Null if the thread's queue cannot serve the request.
SECHEAP_INLINE void *allocateQueued(size_t size) {
  if (SECHEAP_UNLIKELY(size >= heap::kLargeSize))
    return nullptr;
  const heap::SizeClass sizeClass = heap::classOf(size);
  heap::Draw slot;
  if (SECHEAP_UNLIKELY(!backend::pop(sizeClass, slot)))
    return nullptr;
  if (slot.address == 0)
    __builtin_unreachable();
  return heap::activate(slot, size, heap::kSlotSizes[sizeClass]);
}

SECHEAP_INLINE void *allocate(size_t size) {
  void *block = allocateQueued(size);
  return SECHEAP_LIKELY(block) ? block : allocateSlowly(size);
}

SECHEAP_INLINE void release(void *block, const char *function, const abi::Site *site = nullptr) {
  const uintptr_t address = addressOf(block);
  if (map::SlotTable *table = map::tableAt(address); SECHEAP_LIKELY(table)) {
    const map::Slot slot = map::slotAt(table, address);
    if (SECHEAP_LIKELY(heap::isSound(address, slot) && heap::claim(slot, map::kFree))) {
      if (SECHEAP_UNLIKELY(heap::countFree(table)))
        heap::attend(table);
      return;
    }
  }
  if (block)
    releaseSlowly(block, function, site);
}

} // namespace secheap::entry
