// glibc's functions that ask about the heap or tune it. A static program needs every one of them
// from us, or glibc's whole allocator comes with it.
#include "backend/local/thread_cache.h"
#include "backend/shadow/shadow.h"
#include "entry/start.h"
#include "heap/reclaim.h"
#include "heap/usage.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>

using namespace secheap;

#define SECHEAP_REPLACEABLE SECHEAP_EXPORT __attribute__((weak))

namespace {

using backend::shadow::Tuning;

// Under backend=shadow, the function of the allocator beneath; else null.
template <class Function> Function *beneath(void *Tuning::*function) {
  entry::ensureStarted();
  return reinterpret_cast<Function *>(backend::shadow::tuning().*function);
}

struct mallinfo2 gatherInfo() {
  if (auto *other = beneath<struct mallinfo2()>(&Tuning::mallinfo2))
    return other();
  const heap::Usage usage = heap::measureUsage();
  struct mallinfo2 info = {};
  info.arena = usage.slabBytes + usage.idleBytes;
  info.ordblks = usage.freeSlots;
  info.hblks = usage.large.blocks;
  info.hblkhd = usage.large.bytes;
  info.uordblks = usage.smallBytes;
  info.fordblks = info.arena - info.uordblks;
  info.keepcost = usage.idleBytes;
  return info;
}

} // namespace

extern "C" {

SECHEAP_REPLACEABLE struct mallinfo2 mallinfo2() noexcept { return gatherInfo(); }

SECHEAP_REPLACEABLE struct mallinfo mallinfo() noexcept {
  if (auto *other = beneath<struct mallinfo()>(&Tuning::mallinfo))
    return other();
  const struct mallinfo2 wide = gatherInfo();
  auto narrow = [](size_t value) { return static_cast<int>(min<size_t>(value, INT_MAX)); };
  return {narrow(wide.arena),
          narrow(wide.ordblks),
          0,
          narrow(wide.hblks),
          narrow(wide.hblkhd),
          0,
          0,
          narrow(wide.uordblks),
          narrow(wide.fordblks),
          narrow(wide.keepcost)};
}

// In glibc's words, since scripts parse them.
SECHEAP_REPLACEABLE void malloc_stats() noexcept {
  if (auto *other = beneath<void()>(&Tuning::mallocStats))
    return other();
  const struct mallinfo2 info = gatherInfo();
  fprintf(stderr,
          "Arena 0:\nsystem bytes     = %10zu\nin use bytes     = %10zu\nTotal (incl. mmap):\n"
          "system bytes     = %10zu\nin use bytes     = %10zu\n"
          "max mmap regions = %10zu\nmax mmap bytes   = %10zu\n",
          info.arena, info.uordblks, info.arena + info.hblkhd, info.uordblks + info.hblkhd,
          info.hblks, info.hblkhd);
}

SECHEAP_REPLACEABLE int malloc_info(int reserved, FILE *stream) noexcept {
  if (auto *other = beneath<int(int, FILE *)>(&Tuning::mallocInfo))
    return other(reserved, stream);
  if (reserved != 0) {
    errno = EINVAL;
    return -1;
  }
  const struct mallinfo2 info = gatherInfo();
  fprintf(stream,
          "<malloc version=\"1\">\n<total type=\"rest\" count=\"%zu\" size=\"%zu\"/>\n"
          "<total type=\"mmap\" count=\"%zu\" size=\"%zu\"/>\n"
          "<system type=\"current\" size=\"%zu\"/>\n</malloc>\n",
          info.ordblks, info.fordblks, info.hblks, info.hblkhd, info.arena);
  return 0;
}

SECHEAP_REPLACEABLE int malloc_trim(size_t spared) noexcept {
  if (auto *other = beneath<int(size_t)>(&Tuning::mallocTrim))
    return other(spared);
  backend::local::flushThreadCache();
  return heap::trim() ? 1 : 0;
}

// glibc's parameters are advice about mechanisms that this heap lacks. Programs assert that the
// advice is taken, and glibc too accepts parameters that it does not know.
SECHEAP_REPLACEABLE int mallopt(int parameter, int value) noexcept {
  auto *other = beneath<int(int, int)>(&Tuning::mallopt);
  const bool isOurs = parameter == M_MXFAST && backend::shadow::standing().level >= 3;
  return other && !isOurs ? other(parameter, value) : 1;
}

} // extern "C"
