#include "map/page_map.h"

#include "map/debugger.h"
#include "map/metadata.h"

namespace secheap::map {
namespace {

os::Lock lock;
bool wasSealed;
unsigned writers;        // More than one only if a signal handler has interrupted one.
Atomic<Row *> spareLeaf; // One that could not be entered.

// For a sandbox that lets nothing become writable: puts a changed copy in the page's place.
bool enterInCopy(uintptr_t entry, uintptr_t value) {
  const size_t bytes = os::pageSize();
  const uintptr_t page = alignDown(entry, bytes);
  const uintptr_t copy = os::mapAligned(bytes, bytes, os::Protection::ReadWrite);
  if (copy == 0)
    return false;
  for (uintptr_t at = page; at < page + bytes; at += sizeof value)
    storeTo(copy + (at - page), at == entry ? value : loadFrom<uintptr_t>(at));
  if (os::protect(copy, bytes, os::Protection::Read) && os::move(copy, bytes, page, bytes))
    return true;
  os::unmap(copy, bytes);
  return false;
}

// The caller holds the lock.
bool addLeaf(Atomic<uintptr_t> &entry) {
  Row *leaf = spareLeaf.exchange(nullptr);
  if (!leaf && !(leaf = allocateMetadata<Row>(kLeafRows)))
    return false;
  const uintptr_t page = alignDown(addressOf(&entry), os::pageSize());
  writers++;
  const bool isOpen = !wasSealed || os::protect(page, os::pageSize(), os::Protection::ReadWrite);
  const uintptr_t offset = addressOf(leaf) - addressOf(&pageMap);
  if (!(isOpen ? entry.compareAndSwap(0, offset) : enterInCopy(addressOf(&entry), offset)))
    spareLeaf.release(leaf);
  if (--writers == 0 && wasSealed)
    os::protect(page, os::pageSize(), os::Protection::Read);
  return entry.load() != 0;
}

} // namespace

// The archive's linker script puts it where an overrun of the program's globals meets it first.
__attribute__((section(".bss.secheap_map"))) PageMap pageMap;
SECHEAP_SHOW_DEBUGGER(1, "_ZN7secheap3map7pageMapE");

void start() {
  pageMap.foreign.origin.store(UINT64_MAX << 32); // So that it ends with the address space.
  pageMap.foreign.stateZero.store(kForeign);
  pageMap.freed.stateZero.store(kFree);
}

bool seal() {
  const os::Locked locked(lock);
  return wasSealed = os::protect(addressOf(&pageMap), sizeof pageMap, os::Protection::Read);
}

bool isSealed() { return wasSealed; }

void visitRootLock(os::LockVisitor visit) { visit(lock); }

bool isRootLocked() { return lock.isTaken(); }

bool cover(uintptr_t address, size_t bytes) {
  const size_t last = (address + bytes - 1) >> kLeafShift;
  if (last >= kRootEntries)
    return false;
  for (size_t index = address >> kLeafShift; index <= last; index++) {
    if (pageMap.root[index].acquire() != 0)
      continue;
    const os::Locked locked(lock);
    if (pageMap.root[index].load() == 0 && !addLeaf(pageMap.root[index]))
      return false;
  }
  return true;
}

void assign(uintptr_t address, size_t bytes, SlotTable *table) {
  SECHEAP_ASSERT(address % kChunkSize == 0 && bytes % kChunkSize == 0);
  const int64_t fromForeign =
      table ? static_cast<int64_t>(addressOf(table) - addressOf(&pageMap.foreign)) / 4 : 0;
  const size_t unit = !table ? 0 : table->holdsObjects ? table->slotSize.load() : table->classSize;
  const uint64_t magic = unit != 0 ? magicFor(unit) : 0;
  const uintptr_t origin = table ? table->origin.load() : 0;
  const uintptr_t first = table ? table->first.load() : 0;
  for (uintptr_t chunk = address; chunk < address + bytes; chunk += kChunkSize) {
    // Far from the origin, a row counts from a nearer one, which errs towards less room.
    const uintptr_t near = clamp(origin, chunk - min(chunk, 2 * kMostPosition),
                                 first > chunk ? first : chunk - kLeastLive);
    Row &row = rowAt(chunk);
    SECHEAP_ASSERT(&row != &pageMap.emptyLeaf[(chunk >> kChunkShift) % kLeafRows]);
    row.scale.store(table ? magic << 32 | static_cast<uint32_t>(near) : 0);
    row.table.release(fromForeign);
  }
}

} // namespace secheap::map

// For the inline checks: see secheap/inline_abi.h. An alias must stand beside what it names.
extern "C" SECHEAP_EXPORT secheap::map::PageMap __secheap_map_v2
    __attribute__((weak, alias("_ZN7secheap3map7pageMapE")));
