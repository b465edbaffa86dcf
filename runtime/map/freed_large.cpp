#include "map/freed_large.h"

namespace secheap::map {
namespace {

constexpr size_t kRemembered = 128;

struct Entry {
  Atomic<uintptr_t> start; // Negated, or a sweep would take it for a pointer.
  Atomic<size_t> size;
  Origin origin;
};

SECHEAP_BULKY Entry entries[kRemembered];
Atomic<size_t> count;

} // namespace

void rememberFreedLarge(uintptr_t start, size_t size, const Origin &origin) {
  Entry &entry = entries[count.add(1) % kRemembered];
  entry.start.store(-start);
  entry.size.store(size);
  entry.origin.allocated.store(origin.allocated.load());
  entry.origin.freed.store(origin.freed.load());
}

bool findFreedLarge(uintptr_t address, FreedLarge &found) {
  const size_t newest = count.load();
  for (size_t age = 1; age <= kRemembered; age++) {
    const Entry &entry = entries[(newest - age) % kRemembered];
    found = {-entry.start.load(),
             entry.size.load(),
             {{entry.origin.allocated.load()}, {entry.origin.freed.load()}}};
    if (found.start != 0 && address - found.start <= found.size)
      return true;
  }
  return false;
}

} // namespace secheap::map
