#include "report/open_pages.h"

#include "map/freed_large.h"
#include "os/memory.h"
#include "os/sandbox.h"
#include "os/syscall.h"

namespace secheap::report {
namespace {

using map::Place;

// An access that goes further astray than this is not taken for the heap's.
constexpr size_t kReach = kMiB + map::kChunkSize;

Atomic<bool> hasOpened;

bool isHeaps(uintptr_t address) {
  return address >> map::kMappedBits == 0 && map::slotAround(address).table;
}

bool isNearHeap(uintptr_t address) {
  for (size_t distance = 0; distance <= kReach; distance += map::kChunkSize)
    if (isHeaps(address - distance) || isHeaps(address + distance))
      return true;
  return false;
}

bool holdsLiveBytes(uintptr_t page) {
  constexpr size_t kStep = 8; // Every block starts at a multiple of this.
  for (uintptr_t at = page; at < page + os::pageSize(); at += kStep)
    if (const Place place = map::describeBlock(at);
        place.kind == Place::Live && place.offset < place.size)
      return true;
  return false;
}

// The kernel tells of a fault on a guard marker as if nothing were mapped there. A page that can be
// read is one that another thread has just opened.
bool hasProgramsMarker(uintptr_t page) {
  unsigned char isResident = 0;
  return !isHeaps(page) && os::maySurvive({SYS_mincore}) &&
         os::call(SYS_mincore, page, os::pageSize(), &isResident) == 0 && !os::canRead(page);
}

} // namespace

bool isClosedByHeap(uintptr_t address, bool isMapped, Kind &kind) {
  const Place place = map::describeBlock(address);
  if (place.kind != Place::Foreign) {
    kind = place.kind == Place::Freed ? Kind::HeapUseAfterFree : Kind::HeapBufferOverflow;
    return place.room() == 0 && !holdsLiveBytes(alignDown(address, os::pageSize()));
  }
  // Where something is mapped again, it is someone else's.
  if (isMapped)
    return false;
  // The pages on either side were its guards, and have gone with it.
  const size_t pageSize = os::pageSize();
  map::FreedLarge freed;
  const bool wasBlock = map::findFreedLarge(address, freed) ||
                        map::findFreedLarge(address - pageSize, freed) ||
                        map::findFreedLarge(address + pageSize, freed);
  kind = wasBlock ? Kind::HeapUseAfterFree : Kind::HeapBufferOverflow;
  return (wasBlock || isNearHeap(address)) && !hasProgramsMarker(alignDown(address, pageSize));
}

bool openPageAt(uintptr_t address) {
#if defined(__aarch64__)
  address &= UINT64_MAX >> 8; // The processor ignores the top byte.
#endif
  const uintptr_t page = alignDown(address, os::pageSize());
  hasOpened.store(true);
  if (os::mapAt(page, os::pageSize(), os::Protection::ReadWrite) == os::MapResult::Mapped)
    return true;
  // Another thread may have been quicker.
  if (!isHeaps(page))
    return os::canRead(page);
  os::removeMarkers(page, os::pageSize());
  return os::protect(page, os::pageSize(), os::Protection::ReadWrite) && os::canRead(page);
}

void openPagesFor(const Error &error) {
  if ((error.kind != Kind::HeapBufferOverflow && error.kind != Kind::HeapUseAfterFree) ||
      (error.access != Access::Read && error.access != Access::Write) || isFault(error))
    return;
  const size_t pageSize = os::pageSize();
  const Place place = map::describeBlock(error.address);
  const uintptr_t end = saturatingAdd(error.address, error.size);
  uintptr_t page = alignDown(error.address, pageSize);
  // Most overflows end in the page that their block ends in.
  if (place.kind == Place::Live && place.size != 0)
    page = max(page, alignUp(place.start + place.size, pageSize));
  for (size_t opened = 0; page < end && opened < 256 * kMiB; page += pageSize, opened += pageSize) {
    Kind kind = {};
    if (!os::canRead(page) && !(isClosedByHeap(page, false, kind) && openPageAt(page)))
      return;
  }
}

bool hasOpenedPages() { return hasOpened.load(); }

} // namespace secheap::report
