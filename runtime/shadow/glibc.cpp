#include "shadow/glibc.h"

#include "os/glibc_version.h"
#include "os/process.h"

#include <gnu/libc-version.h>

extern "C" void *__curbrk;

namespace secheap::shadow::glibc {
namespace {

constexpr unsigned kOldestMinor = 28;
constexpr unsigned kNewestMinor = 43;

// Then a thread's heaps have another size and alignment, or pointers carry tags.
bool hasOtherHeaps() {
  const char *tunables = os::environmentValue("GLIBC_TUNABLES");
  for (Text rest = tunables ? tunables : ""; !rest.empty(); rest = rest.from(rest.find(':') + 1))
    if ((rest.startsWith("glibc.malloc.hugetlb=") || rest.startsWith("glibc.mem.tagging=")) &&
        !(rest.first(rest.find(':')).from(rest.find('=')) == "=0"))
      return true;
  return false;
}

bool isInMainHeap(uintptr_t address, size_t bytes, uintptr_t start) {
  return address >= start && address % 16 == 0 && address + bytes <= addressOf(__curbrk);
}

// The only free chunk links to the unsorted bin, and so gives the arena away.
bool findArena(const NextAllocator &allocator, Chunk &freed, Chunk &last, Probed &found) {
  const uintptr_t bin = addressOf(freed.forward);
  if (freed.back != freed.forward || bin % 8 != 0 || !allocator.module.segmentAt(bin) ||
      !allocator.module.segmentAt(bin + sizeof(Bins)))
    return false;
  Bins &bins = *pointerTo<Bins>(bin);
  found.mainArena = pointerTo<Arena>(bins.nextArena);
  found.mainBins = &bins;
  found.binsOffset = bin - bins.nextArena;
  // With fastbins, and without.
  if ((found.binsOffset != 96 && found.binsOffset != 8) || bins.threads != 1 ||
      loadFrom<uint32_t>(bins.nextArena) != 0 || bins.top != &last.next() ||
      bins.top->end() != addressOf(__curbrk) || bins.bin(1)->forward != &freed ||
      freed.next().previousSize.load() != freed.size() ||
      (freed.next().head.load() & Chunk::kPreviousInUse))
    return false;
  for (size_t number = 2; number < 127; number++)
    if (bins.bin(number)->forward != bins.bin(number))
      return false;
  found.mainStart = bins.top->end() - bins.systemBytes;
  return found.mainStart <= addressOf(&freed);
}

// `second` was freed after `first`, into the first bin. A tunable may have turned the tcache off.
void findCache(uintptr_t first, uintptr_t second, Probed &found) {
  // From glibc 2.32 on a link is mixed with its own address.
  found.linkMask = loadFrom<uintptr_t>(second) == first ? 0 : UINTPTR_MAX;
  if (found.cacheLinkOf(second) != first || found.cacheLinkOf(first) != 0)
    return;
  const os::Module::Tls tls = os::Module::libcTls();
  for (uintptr_t place = tls.start; place + 8 <= tls.start + tls.bytes; place += 8) {
    const auto cache = loadFrom<uintptr_t>(place);
    if (!isInMainHeap(cache, 1024, found.mainStart))
      continue;
    // After 8-bit counts for 64 bins, or 16-bit ones for 64 or for 76.
    constexpr size_t kOffsets[] = {64, 128, 152};
    for (const size_t offset : kOffsets) {
      if (loadFrom<uintptr_t>(cache + offset) == second) {
        found.cacheOffset = static_cast<ptrdiff_t>(place - addressOf(__builtin_thread_pointer()));
        found.headsOffset = offset;
      }
    }
  }
}

} // namespace

SECHEAP_SEALED os::Sealed<Probed> probed = {};

const char *probe(const NextAllocator &allocator) {
  if (const unsigned minor = os::minorVersionIn(gnu_get_libc_version());
      minor < kOldestMinor || minor > kNewestMinor)
    return "this version of glibc is not known";
  if (hasOtherHeaps())
    return "GLIBC_TUNABLES changes glibc's heaps";
  if (!os::isAlone())
    return "threads started before the probe";

  constexpr size_t kSmall = 24;
  constexpr size_t kUncached = 5000;
  auto allocate = [&](size_t size) { return addressOf(allocator.malloc(size)); };
  const uintptr_t small[] = {allocate(kSmall), allocate(kSmall)};
  allocator.free(pointerTo(small[0]));
  allocator.free(pointerTo(small[1]));
  const uintptr_t large[] = {allocate(kUncached), allocate(kUncached)};
  bool fits =
      small[0] != 0 && small[1] != 0 && large[0] != 0 &&
      large[1] - large[0] == Chunk::sizeFor(kUncached) &&
      Chunk::of(large[0]).head.load() == (Chunk::sizeFor(kUncached) | Chunk::kPreviousInUse);
  allocator.free(pointerTo(large[0]));
  Probed found = {};
  fits = fits && findArena(allocator, Chunk::of(large[0]), Chunk::of(large[1]), found);
  allocator.free(pointerTo(large[1]));
  if (!fits)
    return "the probe did not find glibc's usual layout";
  findCache(small[0], small[1], found);
  // Left in the tcache, they would change where the program's first blocks lie.
  allocate(kSmall);
  allocate(kSmall);
  probed.value = found;
  return nullptr;
}

} // namespace secheap::shadow::glibc
