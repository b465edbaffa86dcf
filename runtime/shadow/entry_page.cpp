#include "shadow/entry_page.h"

#include "map/page_map.h"
#include "os/memory.h"

namespace secheap::shadow::index {
namespace {

constexpr size_t kEndOfPages = EntryPage::kSegmentBytes - EntryPage::kGuardBytes;
static_assert((kEndOfPages - EntryPage::kFirstPage) / sizeof(EntryPage) * sizeof(Margin) <=
              EntryPage::kFirstPage - EntryPage::kGuardBytes);

// The top page's number, and above it a count of changes, so that no thread pops with an old link.
constexpr unsigned kNumberBits = map::kAddressBits - kPageShift;
Atomic<uint64_t> spares;
Atomic<uintptr_t> nextFresh;
Atomic<size_t> inUse;

EntryPage *topOf(uint64_t stack) {
  return pointerTo<EntryPage>(stack % (uint64_t{1} << kNumberBits) << kPageShift);
}

bool replaceTop(uint64_t stack, uintptr_t top) {
  return spares.compareAndSwap(stack,
                               ((stack >> kNumberBits) + 1) << kNumberBits | top >> kPageShift);
}

EntryPage *takeFresh() {
  for (;;) {
    const uintptr_t next = nextFresh.acquire();
    if (next != 0 && next % EntryPage::kSegmentBytes != kEndOfPages) {
      if (nextFresh.compareAndSwap(next, next + sizeof(EntryPage)))
        return pointerTo<EntryPage>(next);
      continue;
    }
    const uintptr_t segment =
        os::mapAligned(EntryPage::kSegmentBytes, EntryPage::kSegmentBytes, os::Protection::None);
    if (segment == 0)
      return nullptr;
    const bool isOpen =
        os::protect(segment + EntryPage::kGuardBytes, kEndOfPages - EntryPage::kGuardBytes,
                    os::Protection::ReadWrite);
    if (!isOpen || !nextFresh.compareAndSwap(next, segment + EntryPage::kFirstPage))
      os::unmap(segment, EntryPage::kSegmentBytes);
    if (!isOpen)
      return nullptr;
  }
}

} // namespace

EntryPage *EntryPage::take() {
  uint64_t stack = spares.acquire();
  while (topOf(stack) && !replaceTop(stack, topOf(stack)->margin().nextSpare.load()))
    stack = spares.acquire();
  EntryPage *page = topOf(stack) ? topOf(stack) : takeFresh();
  if (page) {
    page->margin().uses++;
    inUse.add(1);
  }
  return page;
}

void EntryPage::giveBack() {
  if (os::pageSize() != sizeof(EntryPage) || !os::discard(addressOf(this), sizeof(EntryPage)))
    for (Atomic<Entry> &entry : entries)
      entry.store(0);
  inUse.subtract(1);
  uint64_t stack = 0;
  do {
    stack = spares.acquire();
    margin().nextSpare.store(addressOf(topOf(stack)));
  } while (!replaceTop(stack, addressOf(this)));
}

size_t entryPagesInUse() { return inUse.load(); }

} // namespace secheap::shadow::index
