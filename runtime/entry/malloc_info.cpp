// glibc's functions that ask about the heap or tune it. A static program needs every one of them
// from us, or glibc's whole allocator comes with it.
#include "base/parameters.h"
#include "bind/process.h"
#include "defences/defences.h"
#include "os/libc.h"
#include "shadow/shadow.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>

using namespace secheap;

// glibc's struct mallinfo2, which headers before 2.33 lack.
// NOLINTNEXTLINE(misc-use-internal-linkage): an exported function returns it.
struct WideInfo {
  size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

namespace {

using shadow::Tuning;

// Under backend=shadow or exempt=1, the function of the allocator beneath; else null.
template <class Function> Function *beneath(void *Tuning::*function) {
  bind::ensureStarted();
  return reinterpret_cast<Function *>(bind::process->tuning.*function);
}

WideInfo gatherInfo() {
  if (auto *other = beneath<WideInfo()>(&Tuning::mallinfo2))
    return other();
  const heap::Usage usage = heap::measureUsage();
  WideInfo info = {};
  info.arena = usage.slabBytes + usage.idleBytes;
  info.ordblks = usage.freeSlots;
  info.hblks = usage.largeBlocks;
  info.hblkhd = usage.largeBytes;
  info.uordblks = usage.smallBytes;
  info.fordblks = info.arena - info.uordblks;
  info.keepcost = usage.idleBytes;
  return info;
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage): os/libc_functions.def names them.
extern "C" {

WideInfo secheap_own_mallinfo2() { return gatherInfo(); }

struct mallinfo secheap_own_mallinfo() {
  if (auto *other = beneath<struct mallinfo()>(&Tuning::mallinfo))
    return other();
  const WideInfo wide = gatherInfo();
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
void secheap_own_malloc_stats() {
  if (auto *other = beneath<void()>(&Tuning::mallocStats))
    return other();
  const WideInfo info = gatherInfo();
  // Unlike fprintf, this is no cancellation point.
  int cancellation = 0;
  const auto setCancellation = os::libc->services.pthread_setcancelstate;
  if (setCancellation)
    setCancellation(PTHREAD_CANCEL_DISABLE, &cancellation);
  fprintf(stderr,
          "Arena 0:\nsystem bytes     = %10zu\nin use bytes     = %10zu\nTotal (incl. mmap):\n"
          "system bytes     = %10zu\nin use bytes     = %10zu\n"
          "max mmap regions = %10zu\nmax mmap bytes   = %10zu\n",
          info.arena, info.uordblks, info.arena + info.hblkhd, info.uordblks + info.hblkhd,
          info.hblks, info.hblkhd);
  if (setCancellation)
    setCancellation(cancellation, nullptr);
}

int secheap_own_malloc_info(int reserved, FILE *stream) {
  if (auto *other = beneath<int(int, FILE *)>(&Tuning::mallocInfo))
    return other(reserved, stream);
  if (reserved != 0) {
    errno = EINVAL;
    return -1;
  }
  const WideInfo info = gatherInfo();
  fprintf(stream,
          "<malloc version=\"1\">\n<total type=\"rest\" count=\"%zu\" size=\"%zu\"/>\n"
          "<total type=\"mmap\" count=\"%zu\" size=\"%zu\"/>\n"
          "<system type=\"current\" size=\"%zu\"/>\n</malloc>\n",
          info.ordblks, info.fordblks, info.hblks, info.hblkhd, info.arena);
  return 0;
}

int secheap_own_malloc_trim(size_t spared) {
  if (auto *other = beneath<int(size_t)>(&Tuning::mallocTrim))
    return other(spared);
  return defences::trim(false, {"malloc_trim"}) ? 1 : 0;
}

// glibc's parameters are advice about mechanisms that this heap lacks. Programs assert that the
// advice is taken, and glibc too accepts parameters that it does not know.
int secheap_own_mallopt(int parameter, int value) {
  auto *other = beneath<int(int, int)>(&Tuning::mallopt);
  const bool isOurs = parameter == M_MXFAST && shadow::standing().level >= 3;
  return other && !isOurs ? other(parameter, value) : 1;
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)

SECHEAP_EXPORT_AS(mallinfo2, secheap_own_mallinfo2)
SECHEAP_EXPORT_AS(mallinfo, secheap_own_mallinfo)
SECHEAP_EXPORT_AS(malloc_stats, secheap_own_malloc_stats)
SECHEAP_EXPORT_AS(malloc_info, secheap_own_malloc_info)
SECHEAP_EXPORT_AS(malloc_trim, secheap_own_malloc_trim)
SECHEAP_EXPORT_AS(mallopt, secheap_own_mallopt)
