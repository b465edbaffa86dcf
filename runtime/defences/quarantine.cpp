#include "defences/quarantine.h"

#include "base/list.h"
#include "defences/sweep.h"
#include "map/metadata.h"

namespace secheap::defences {
namespace {

using heap::kMinAlignment;

// Slots leave in batches, which share the lock and overlap their cache misses.
constexpr size_t kBatch = 32;
constexpr size_t kBatchBytes = 4 * kKiB;

// It hangs from its arena's annex, whose lock protects it. All zeroes is an empty one.
class Quarantine {
public:
  // False if there is no memory.
  bool push(uintptr_t address, size_t slotSize) {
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

  uintptr_t takeOldest() {
    const uint64_t entry = pages.front()->entries[oldest++];
    const uintptr_t address = addressIn(entry);
    const size_t slotSize = (entry >> map::kAddressBits) * kMinAlignment;
    bytes -= slotSize;
    __builtin_prefetch(pointerTo(address + slotSize - 1));
    __builtin_prefetch(pointerTo(address));
    if (oldest == kPageEntries) {
      sparePages.pushFront(pages.popFront());
      oldest = 0;
    }
    return address;
  }

  template <class Visit> void forEach(Visit visit) const {
    for (Page *page = pages.front(); page; page = pages.after(page))
      for (size_t at = page == pages.front() ? oldest : 0;
           at < (page == pages.back() ? filled : kPageEntries); at++)
        visit(addressIn(page->entries[at]));
  }

  size_t bytes;

private:
  static constexpr size_t kPageEntries = 510;
  struct Page {
    Link<Page> link;
    uint64_t entries[kPageEntries]; // A slot's address, and above it its size in units of 16.
  };

  static uintptr_t addressIn(uint64_t entry) { return entry % (uint64_t{1} << map::kAddressBits); }

  List<Page, &Page::link> pages;
  List<Page, &Page::link> sparePages;
  size_t oldest; // In the first page.
  size_t filled; // Of the last page.
};

void letGo(uintptr_t address, report::Caller caller) {
  const map::Slot slot = map::slotAround(address);
  SECHEAP_ASSERT(slot.state == map::kClaimed && slot.start == address);
  // Now, since its pages may go back to the kernel before it is used again.
  heap::requireWiped(address, slot.table->wipedBytes, caller);
  sweepOrMakeFree(slot);
}

void shrinkTo(heap::Annex &annex, size_t limit, report::Caller caller) {
  uintptr_t leaving[kBatch];
  for (size_t count = kBatch; count == kBatch;) {
    {
      const os::Locked locked(annex.lock);
      auto *quarantine = static_cast<Quarantine *>(annex.record);
      for (count = 0; quarantine && count < kBatch && quarantine->bytes > limit; count++)
        leaving[count] = quarantine->takeOldest();
    }
    for (size_t index = 0; index < count; index++)
      letGo(leaving[index], caller);
  }
}

} // namespace

void putInQuarantine(map::SlotTable &table, uintptr_t address, report::Caller caller) {
  const size_t limit = options->quarantine_kib * kKiB;
  heap::Annex &annex = heap::annexOf(heap::arenaOf(table));
  annex.lock.lock();
  if (SECHEAP_UNLIKELY(!annex.record))
    annex.record = map::allocateMetadata<Quarantine>();
  auto *quarantine = static_cast<Quarantine *>(annex.record);
  const bool waits = quarantine && quarantine->push(address, table.classSize);
  const bool isFull = waits && quarantine->bytes > limit + min(limit / 8, kBatchBytes);
  annex.lock.unlock();
  if (!waits)
    letGo(address, caller);
  if (isFull)
    shrinkTo(annex, limit, caller);
}

uintptr_t findWrittenInQuarantine(heap::Arena &arena) {
  heap::Annex &annex = heap::annexOf(arena);
  if (annex.lock.wasInterrupted())
    return 0;
  const os::Locked locked(annex.lock);
  uintptr_t found = 0;
  if (const auto *quarantine = static_cast<Quarantine *>(annex.record))
    quarantine->forEach([&](uintptr_t address) {
      found = found != 0 ? found : heap::findWritten(address, map::tableAt(address)->wipedBytes);
    });
  return found;
}

void emptyQuarantine(heap::Arena &arena, report::Caller caller) {
  shrinkTo(heap::annexOf(arena), 0, caller);
}

} // namespace secheap::defences
