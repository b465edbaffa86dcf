#include "shadow/sheet.h"

#include "map/page_map.h"
#include "os/memory.h"

namespace secheap::shadow::index {
namespace {

constexpr size_t kEndOfSheets = Sheet::kSegmentBytes - Sheet::kGuardBytes;
static_assert((kEndOfSheets - Sheet::kFirstSheet) / sizeof(Sheet) * sizeof(Margin) <=
              Sheet::kFirstSheet - Sheet::kGuardBytes);

// The top sheet's number, and above it a count of changes, so that no thread pops with an old link.
constexpr unsigned kNumberBits = map::kAddressBits - kSheetShift;
Atomic<uint64_t> spares;
Atomic<uintptr_t> nextFresh;
Atomic<size_t> inUse;

Sheet *topOf(uint64_t stack) {
  return pointerTo<Sheet>(stack % (uint64_t{1} << kNumberBits) << kSheetShift);
}

bool replaceTop(uint64_t stack, uintptr_t top) {
  return spares.compareAndSwap(stack,
                               ((stack >> kNumberBits) + 1) << kNumberBits | top >> kSheetShift);
}

Sheet *takeFresh() {
  for (;;) {
    const uintptr_t next = nextFresh.acquire();
    if (next != 0 && next % Sheet::kSegmentBytes != kEndOfSheets) {
      if (nextFresh.compareAndSwap(next, next + sizeof(Sheet)))
        return pointerTo<Sheet>(next);
      continue;
    }
    const uintptr_t segment =
        os::mapAligned(Sheet::kSegmentBytes, Sheet::kSegmentBytes, os::Protection::None);
    if (segment == 0)
      return nullptr;
    const bool isOpen = os::protect(segment + Sheet::kGuardBytes, kEndOfSheets - Sheet::kGuardBytes,
                                    os::Protection::ReadWrite);
    if (!isOpen || !nextFresh.compareAndSwap(next, segment + Sheet::kFirstSheet))
      os::unmap(segment, Sheet::kSegmentBytes);
    if (!isOpen)
      return nullptr;
  }
}

} // namespace

Sheet *Sheet::take() {
  uint64_t stack = spares.acquire();
  while (topOf(stack) && !replaceTop(stack, topOf(stack)->margin().nextSpare.load()))
    stack = spares.acquire();
  Sheet *sheet = topOf(stack) ? topOf(stack) : takeFresh();
  if (sheet) {
    sheet->margin().uses++;
    inUse.add(1);
  }
  return sheet;
}

void Sheet::giveBack() {
  if (os::pageSize() != sizeof(Sheet) || !os::discard(addressOf(this), sizeof(Sheet)))
    for (Atomic<uint16_t> &entry : entries)
      entry.store(0);
  inUse.subtract(1);
  uint64_t stack = 0;
  do {
    stack = spares.acquire();
    margin().nextSpare.store(addressOf(topOf(stack)));
  } while (!replaceTop(stack, addressOf(this)));
}

size_t sheetsInUse() { return inUse.load(); }

} // namespace secheap::shadow::index
