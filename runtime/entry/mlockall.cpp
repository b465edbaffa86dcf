// mlockall promises that locked memory takes no page fault, which guard markers would spoil.
#include "base/parameters.h"
#include "heap/heap.h"
#include "os/lock_all.h"
#include "os/syscall.h"

#include <errno.h>
#include <sys/mman.h>

using namespace secheap;

// NOLINTNEXTLINE(misc-use-internal-linkage): os/libc_functions.def names it.
extern "C" int secheap_own_mlockall(int flags) {
  if (const long result = os::lockAllMemory(flags); os::failed(result)) {
    errno = static_cast<int>(-result);
    return -1;
  }
  if ((flags & (MCL_CURRENT | MCL_ONFAULT)) == MCL_CURRENT)
    heap::populate();
  return 0;
}

SECHEAP_EXPORT_AS(mlockall, secheap_own_mlockall)
