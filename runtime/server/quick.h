// The fast paths of malloc and free under a server. They neither wait nor report: whatever else
// there is to do, or to doubt, they leave untouched for the supplier.
#pragma once

#include "server/connection.h"

namespace secheap::server {

// False if the slot table does not agree that the slot is free.
SECHEAP_INLINE bool takeSlot(const Offer &offer, heap::Draw &slot) {
  Atomic<map::State> &state = *pointerTo<Atomic<map::State>>(offer.state.load());
  const uintptr_t place = offer.place.load();
  if (const map::State was = state.load(); SECHEAP_LIKELY(was == map::kFree))
    state.store(map::kDrawn);
  else if (was == map::kNeverUsed)
    state.store(place & Offer::kUntouched ? map::kDrawnFresh : map::kDrawn);
  else
    return false;
  slot = {place & ~Offer::kUntouched, &state};
  return true;
}

// A lone thread needs no lock.
template <bool kIsAlone, class Step> SECHEAP_INLINE bool briefly(Step step) {
  const size_t index = kIsAlone ? 0 : favouriteAtFixedOffset();
  if (!kIsAlone &&
      SECHEAP_UNLIKELY(index >= connection->channels || !channelLocks[index].lock.tryLockBriefly()))
    return false;
  const bool isDone = SECHEAP_LIKELY(isConnected()) && step(Channel(*connection->shared, index));
  if (!kIsAlone)
    channelLocks[index].lock.unlockBriefly();
  return isDone;
}

// False if it has done nothing.
template <bool kIsAlone>
SECHEAP_INLINE bool drawQuickly(size_t size, heap::Bucket bucket, heap::Draw &slot,
                                heap::SizeClass &source) {
  return SECHEAP_LIKELY(size < heap::kLargeSize) &&
         briefly<kIsAlone>([&](Channel channel) __attribute__((always_inline)) {
           source = channel.sourceOf(bucket, heap::classOf(size));
           const heap::Lane lane = heap::laneOf(bucket, source);
           return SECHEAP_LIKELY(!hasNews()) &&
                  channel.pop(lane, size, heap::settings->shapes[source],
                              [&](const Offer &offer) { return takeSlot(offer, slot); });
         });
}

// The same. While there is a server, every slab is on loan but those of isolated heaps.
template <bool kIsAlone> SECHEAP_INLINE bool releaseQuickly(uintptr_t address) {
  map::Slot slot;
  return heap::findSmall(address, slot) &&
         SECHEAP_LIKELY(slot.table->bucket != heap::kIsolatedBucket) &&
         SECHEAP_LIKELY(slot.slotSize < heap::kLeastMedium) &&
         briefly<kIsAlone>([&](Channel channel) __attribute__((always_inline)) {
           if (SECHEAP_UNLIKELY(!channel.hasRoom() || !heap::freeSmall(slot)))
             return false;
           channel.append({address});
           return true;
         });
}

} // namespace secheap::server
