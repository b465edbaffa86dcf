#include "os/memory.h"

#include "base/atomic.h"
#include "base/bits.h"
#include "os/process.h"
#include "os/syscall.h"

#include <elf.h>
#include <errno.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <time.h>

namespace secheap::os {
namespace {

// Newer than the headers of most distributions.
constexpr int kPopulateWrite = 23;
constexpr int kGuardInstall = 102;
constexpr int kGuardRemove = 103;

int flagsOf(Protection protection) {
  constexpr int kFlags[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE, PROT_READ | PROT_EXEC};
  return kFlags[static_cast<size_t>(protection)];
}

long map(uintptr_t address, size_t bytes, Protection protection, int flags) {
  return call(SYS_mmap, address, bytes, flagsOf(protection), MAP_PRIVATE | MAP_ANONYMOUS | flags,
              -1, 0);
}

bool advise(uintptr_t address, size_t bytes, int advice) {
  return !failed(call(SYS_madvise, address, bytes, advice));
}

} // namespace

#if !defined(__x86_64__)
// Kept, since the heap server asks when it has no libc any more.
size_t pageSize() {
  static Atomic<size_t> known;
  if (SECHEAP_UNLIKELY(known.load() == 0))
    known.store(auxiliaryValue(AT_PAGESZ));
  return known.load();
}
#endif

MapResult mapAt(uintptr_t address, size_t bytes, Protection protection) {
  const long result = map(address, bytes, protection, MAP_FIXED_NOREPLACE);
  if (failed(result))
    return result == -EEXIST ? MapResult::Occupied : MapResult::Refused;
  if (static_cast<uintptr_t>(result) == address)
    return MapResult::Mapped;
  unmap(result, bytes); // Before Linux 4.17 the address is only a hint.
  return MapResult::Occupied;
}

uintptr_t mapAligned(size_t bytes, size_t alignment, Protection protection) {
  const size_t padded = saturatingAdd(bytes, alignment - pageSize());
  const long result = map(0, padded, protection, 0);
  if (failed(result))
    return 0;
  const uintptr_t raw = result;
  const uintptr_t start = alignUp(raw, alignment);
  if (start != raw)
    unmap(raw, start - raw);
  if (start + bytes != raw + padded)
    unmap(start + bytes, raw + padded - start - bytes);
  return start;
}

uintptr_t mapGuarded(size_t bytes, uintptr_t hint) {
  const size_t total = bytes + 2 * pageSize();
  const uintptr_t start = hint != 0 && mapAt(hint, total, Protection::None) == MapResult::Mapped
                              ? hint
                              : mapAligned(total, pageSize(), Protection::None);
  if (start == 0)
    return 0;
  long result = call(SYS_mprotect, start + pageSize(), bytes, flagsOf(Protection::ReadWrite));
  if (failed(result) && result != -ENOMEM) // A sandbox may let nothing become writable.
    result = map(start + pageSize(), bytes, Protection::ReadWrite, MAP_FIXED);
  if (!failed(result))
    return start + pageSize();
  unmap(start, total);
  return 0;
}

void unmapGuarded(uintptr_t address, size_t bytes) {
  unmap(address - pageSize(), bytes + 2 * pageSize());
}

uintptr_t mapGuardedShared(size_t bytes) {
  const uintptr_t start = mapGuarded(bytes);
  if (start == 0 || !failed(call(SYS_mmap, start, bytes, flagsOf(Protection::ReadWrite),
                                 MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0)))
    return start;
  unmapGuarded(start, bytes);
  return 0;
}

bool replace(uintptr_t address, size_t bytes) {
  return !failed(map(address, bytes, Protection::None, MAP_FIXED));
}

bool unmap(uintptr_t address, size_t bytes) { return !failed(call(SYS_munmap, address, bytes)); }

bool protect(uintptr_t address, size_t bytes, Protection protection) {
  return !failed(call(SYS_mprotect, address, bytes, flagsOf(protection)));
}

bool move(uintptr_t from, size_t oldBytes, uintptr_t to, size_t newBytes) {
  return !failed(call(SYS_mremap, from, oldBytes, newBytes, MREMAP_MAYMOVE | MREMAP_FIXED, to));
}

bool discard(uintptr_t address, size_t bytes) { return advise(address, bytes, MADV_DONTNEED); }

void populate(uintptr_t address, size_t bytes) { advise(address, bytes, kPopulateWrite); }

void refuseHugePages(uintptr_t address, size_t bytes) { advise(address, bytes, MADV_NOHUGEPAGE); }

bool installMarkers(uintptr_t address, size_t bytes) {
  return advise(address, bytes, kGuardInstall);
}

bool removeMarkers(uintptr_t address, size_t bytes) { return advise(address, bytes, kGuardRemove); }

bool canRead(uintptr_t address) {
  // A wait that has no time to take returns at once, and says whether the kernel could read the
  // word.
  const timespec noTime = {};
  return call(SYS_futex, alignDown(address, sizeof(uint32_t)), FUTEX_WAIT_PRIVATE, 1, &noTime) !=
         -EFAULT;
}

bool isReadable(uintptr_t address) {
  // The kernel reads the set before it refuses the operation, and sandboxes allow this call.
  constexpr int kNoOperation = -1;
  const uintptr_t page = alignDown(address, pageSize());
  return page != 0 && call(SYS_rt_sigprocmask, kNoOperation, page, 0, sizeof(uint64_t)) == -EINVAL;
}

bool markersWork(uintptr_t page) { return installMarkers(page, pageSize()) && !canRead(page); }

bool wipeOnFork(uintptr_t address, size_t bytes) { return advise(address, bytes, MADV_WIPEONFORK); }

void keepFromChildren(uintptr_t address, size_t bytes) { advise(address, bytes, MADV_DONTFORK); }

} // namespace secheap::os
