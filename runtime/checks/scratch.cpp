#include "checks/scratch.h"

#include "base/atomic.h"
#include "os/syscall.h"

#include <sys/mman.h>

namespace secheap::checks {
namespace {

// Just enough for the landing of a generous read into a small block: mlockall counts every page.
constexpr size_t kUnits = 35;
constexpr size_t kUnitBytes = 8 * kKiB;

// A page of it costs nothing until it is first used.
alignas(kLeastPageBytes) SECHEAP_BULKY char pool[kUnits * kUnitBytes];

// A bit for each unit. Setting it acquires the unit's bytes from the last user, who released them.
Atomic<uint64_t> taken;

// The bits of `count` units in a row, or 0. It never waits, so a signal handler may come between.
uint64_t claim(size_t count) {
  for (uint64_t wanted = ~uint64_t{0} >> (64 - count);;) {
    const uint64_t before = taken.load();
    if ((before & wanted) == 0) {
      if (taken.compareAndSwap(before, before | wanted))
        return wanted;
    } else if (wanted >> (kUnits - 1)) {
      return 0;
    } else {
      wanted <<= 1;
    }
  }
}

} // namespace

char *Scratch::reserve(size_t bytes) {
  release();
  if (bytes <= sizeof pool)
    units = claim(max<size_t>(alignUp(bytes, kUnitBytes) / kUnitBytes, 1));
  if (units != 0)
    return start = pool + __builtin_ctzll(units) * kUnitBytes;
  const long mapped = os::call(SYS_mmap, 0, bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (os::failed(mapped))
    return nullptr;
  mappedBytes = bytes;
  return start = pointerTo<char>(mapped);
}

void Scratch::release() {
  // It forgets first: a handler that jumps out of here may cause a leak, but no second release.
  char *const held = start;
  const uint64_t heldUnits = units;
  start = nullptr;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  units = 0;
  if (held && heldUnits != 0)
    __atomic_fetch_and(&taken.value, ~heldUnits, __ATOMIC_RELEASE);
  else if (held)
    os::call(SYS_munmap, held, mappedBytes);
}

} // namespace secheap::checks
