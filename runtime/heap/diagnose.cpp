#include "heap/diagnose.h"

#include "heap/block.h"
#include "map/freed_large.h"

namespace secheap::heap {
namespace {

// Whether a freed block started here, as far as that is still known.
bool wasBlock(uintptr_t address, const map::Place &place) {
  if (place.kind != map::Place::Foreign)
    return place.kind == map::Place::Freed && place.offset == 0 && address % kMinAlignment == 0;
  map::FreedLarge freed;
  return map::findFreedLarge(address, freed) && freed.start == address;
}

} // namespace

bool reconsiderFree(uintptr_t address, report::Caller caller) {
  using report::Kind;
  const map::Place place = map::describe(address);
  report::Error error = {Kind::InvalidFree, caller, report::Access::Free, address, 0, place};
  if (place.kind == map::Place::Live && place.start == address) {
    map::SlotTable *table = map::tableAt(address);
    const map::Slot slot = table ? map::slotAt(table, address) : map::Slot{};
    if (isSound(address, slot))
      return true;
    // If the state has changed, another thread freed the block while we looked.
    const bool damaged = slot.live() && table->states()[slot.index].acquire() == slot.state;
    error.kind = damaged ? Kind::HeapBufferOverflow : Kind::DoubleFree;
    error.access = damaged ? report::Access::PastWrite : report::Access::Free;
  } else if (wasBlock(address, place)) {
    error.kind = Kind::DoubleFree;
  }
  report::raise(error);
  if (error.kind != Kind::HeapBufferOverflow)
    return false;
  // The program goes on, and the block is its own to free or resize.
  const map::Slot slot = map::slotAt(map::tableAt(address), address);
  Canary(address, place.size, slot.slotSize).writeAfterData();
  return true;
}

} // namespace secheap::heap
