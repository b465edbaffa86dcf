#include "map/freed_large.h"

#include "map/debugger.h"

namespace secheap::map {
namespace {

struct Entry {
  Atomic<uintptr_t> start; // Negated, or a sweep would take it for a pointer.
  Atomic<size_t> size;
  Origin origin;
};

SECHEAP_BULKY __attribute__((used)) Entry entries[kRememberedLarge] asm("secheap_freed_large");
__attribute__((used)) Atomic<size_t> count asm("secheap_freed_large_count");
SECHEAP_SHOW_DEBUGGER(2, "secheap_freed_large");
SECHEAP_SHOW_DEBUGGER(3, "secheap_freed_large_count");

} // namespace

void rememberFreedLarge(uintptr_t start, size_t size, const Origin &origin) {
  Entry &entry = entries[count.add(1) % kRememberedLarge];
  entry.start.store(-start);
  entry.size.store(size);
  entry.origin.allocated.store(origin.allocated.load());
  entry.origin.freed.store(origin.freed.load());
}

FreedLarge freedLargeAt(size_t age) {
  const Entry &entry = entries[(count.load() - 1 - age) % kRememberedLarge];
  return {-entry.start.load(),
          entry.size.load(),
          {{entry.origin.allocated.load()}, {entry.origin.freed.load()}}};
}

bool findFreedLarge(uintptr_t address, FreedLarge &found) {
  for (size_t age = 0; age < kRememberedLarge; age++) {
    found = freedLargeAt(age);
    if (found.start != 0 && address - found.start <= found.size)
      return true;
  }
  return false;
}

} // namespace secheap::map
