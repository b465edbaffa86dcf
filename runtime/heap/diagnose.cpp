#include "heap/diagnose.h"

#include "heap/block.h"

namespace secheap::heap {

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
  } else if (place.kind == map::Place::Freed && place.offset == 0 && address % kMinAlignment == 0) {
    error.kind = Kind::DoubleFree;
  }
  report::raise(error);
  return false;
}

} // namespace secheap::heap
