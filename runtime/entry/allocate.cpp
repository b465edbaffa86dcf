#include "entry/allocate.h"

#include <errno.h>

namespace secheap::entry {

SECHEAP_NOINLINE void *allocateSlowly(size_t size, size_t alignment, bool zeroed) {
  void *block = process->backend.allocate({size, alignment, zeroed});
  if (SECHEAP_UNLIKELY(!block))
    errno = ENOMEM;
  return block;
}

SECHEAP_NOINLINE void releaseSlowly(void *block, const char *function, const abi::Site *site) {
  process->backend.release(block, {function, site});
}

} // namespace secheap::entry
