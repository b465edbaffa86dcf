#include "entry/allocate.h"

#include "bind/early_heap.h"
#include "bind/hooks.h"
#include "bind/host.h"

#include <errno.h>

namespace secheap::entry {

void *allocateSlowly(const heap::Request &request) {
  if (SECHEAP_UNLIKELY(!bind::ensureStarted()))
    return bind::allocateEarly(request.size, request.alignment);
  void *block = process->allocator.allocate(request);
  if (SECHEAP_UNLIKELY(!block))
    errno = ENOMEM;
  else if (SECHEAP_UNLIKELY(bind::hasHooks()))
    bind::runMallocHooks(block, request.size);
  return block;
}

SECHEAP_NOINLINE void *allocateSlowly(size_t size, size_t alignment, bool zeroed,
                                      map::Family family, heap::Bucket bucket) {
  if (alignment == heap::kMinAlignment)
    if (void *block = allocateWithSteps(process->mallocGate, size, bucket, family, zeroed))
      return block;
  if (SECHEAP_UNLIKELY(process->standsAside.acquire()) && !bind::hasHooks())
    return bind::host::allocate(size, alignment, zeroed);
  return allocateSlowly({size, alignment, zeroed, family, false, nullptr, bucket});
}

SECHEAP_NOINLINE void releaseSlowly(void *block, report::Caller caller, map::Family family,
                                    size_t size) {
  const heap::Disposal disposal = {caller, family, size};
  if (process->mallocGate.takesSteps.load() && defences::releaseSmall(block, disposal))
    return;
  if (!block || SECHEAP_UNLIKELY(bind::isEarlyBlock(block) || !bind::ensureStarted()) ||
      (SECHEAP_UNLIKELY(bind::hasHooks()) && !bind::runFreeHooks(block, true)))
    return;
  process->allocator.release(block, disposal);
}

} // namespace secheap::entry
