// The one place that decides whether a pointer may be freed, once the fast path has its doubts.
#include "heap/heap.h"
#include "map/freed_large.h"
#include "map/pieces.h"

namespace secheap::heap {
namespace {

bool findSound(uintptr_t address, map::Slot &slot) {
  slot = map::slotAround(address);
  if (slot.start == address)
    slot = map::join(slot);
  return slot.live() && slot.start == address && slot.blockSize <= slot.slotSize && isWhole(slot);
}

// Whether a freed block started here, as far as that is still known.
bool wasBlock(uintptr_t address, const map::Place &place) {
  if (place.kind != map::Place::Foreign)
    return place.kind == map::Place::Freed && place.offset == 0 && address % kMinAlignment == 0;
  map::FreedLarge freed;
  return map::findFreedLarge(address, freed) && freed.start == address;
}

// True if the caller should look again.
SECHEAP_COLD bool reconsider(uintptr_t address, report::Caller caller) {
  using report::Kind;
  const map::Place place = map::describeBlock(address);
  report::Error error = {Kind::InvalidFree, caller, report::Access::Free, address, 0, place};
  map::Slot slot = {};
  if (place.kind == map::Place::Live && place.start == address) {
    if (findSound(address, slot))
      return true;
    // If the state has changed, another thread freed the block while we looked.
    if (slot.live() && slot.record->acquire() == slot.state) {
      reportDamaged(slot, caller);
      // The program goes on, and the block is its own to free or resize.
      if (needsCanary(slot))
        canaryOf(slot).writeAfterData();
      Lead(*slot.table, address).write();
      return true;
    }
    error.kind = Kind::DoubleFree;
  } else if (wasBlock(address, place)) {
    error.kind = Kind::DoubleFree;
  }
  report::raise(error);
  return false;
}

} // namespace

void reportDamaged(const map::Slot &slot, report::Caller caller) {
  const bool isInFront = hasCanary(slot) && !hasLead(slot);
  report::Error error = {
      report::Kind::HeapBufferOverflow, caller, report::Access::PastWrite,
      slot.start - isInFront,           0,      {map::Place::Live, slot.start, slot.blockSize, 0}};
  error.excess = {Lead(*slot.table, slot.start).damagedBytes(),
                  hasCanary(slot) ? 0 : canaryOf(slot).damagedBytes()};
  report::raise(error);
}

bool findOrReport(uintptr_t address, report::Caller caller, map::Slot &slot) {
  while (!findSound(address, slot))
    if (!reconsider(address, caller))
      return false;
  return true;
}

} // namespace secheap::heap
