// glibc's malloc family, with its rules for errno and for odd arguments.
#include "entry/malloc.h"

#include "bind/early_heap.h"
#include "bind/fork.h"
#include "bind/hooks.h"
#include "bind/host.h"
#include "entry/allocate.h"
#include "os/libc.h"

#include <errno.h>

using namespace secheap;
using bind::process;

namespace secheap::entry {
namespace {

// For a block that is never freed.
SECHEAP_COLD void *copyOf(const void *block, size_t oldSize, size_t size) {
  auto *moved = static_cast<char *>(allocateSlowly(size));
  // libc may not have been found yet.
  for (size_t index = 0; moved && index < min(size, oldSize); index++)
    moved[index] = static_cast<const char *>(block)[index];
  return moved;
}

SECHEAP_NOINLINE void *reallocateSlowly(void *block, size_t size, report::Caller caller) {
  if (size == 0) {
    entry::release(block, caller);
    return nullptr;
  }
  if (SECHEAP_UNLIKELY(bind::isEarlyBlock(block) || !bind::ensureStarted()))
    return copyOf(block, bind::sizeOfEarly(block), size);
  if (SECHEAP_UNLIKELY(bind::isAddingForkHandler))
    return copyOf(block, process->allocator.sizeOf(block), size);
  const bool hooked = bind::hasHooks();
  if (SECHEAP_UNLIKELY(hooked))
    bind::runFreeHooks(block);
  else if (SECHEAP_UNLIKELY(process->standsAside.load()))
    return bind::host::reallocate(block, size);
  void *moved = process->allocator.reallocate(block, size, caller);
  if (!moved)
    errno = ENOMEM;
  if (SECHEAP_UNLIKELY(hooked))
    bind::runMallocHooks(moved ? moved : block,
                         moved ? size : secheap_own_malloc_usable_size(block));
  return moved;
}

SECHEAP_NOINLINE void *reallocateBlock(void *block, size_t size, report::Caller caller) {
  map::Slot slot;
  const Gate &gate = process->mallocGate;
  if (size == 0 || !(SECHEAP_LIKELY(gate.freesPlainly.load()) || gate.isServed.load()) ||
      !heap::findSmall(addressOf(block), slot))
    return reallocateSlowly(block, size, caller);
  if (heap::staysInSlot(slot, size)) {
    if (heap::resizeSmall(slot, size))
      return block;
  } else if (size < heap::detail::kFineLimit && slot.table->bucket != heap::kIsolatedBucket) {
    if (void *moved = allocateQueued(process->mallocGate, size, slot.table->bucket)) {
      os::libc->memcpy(moved, block, min(size, slot.blockSize));
      if (SECHEAP_LIKELY(!heap::settings->supplier && heap::freeSmall(slot)))
        heap::countFree(*slot.table);
      else
        release(block, caller);
      return moved;
    }
  }
  return reallocateSlowly(block, size, caller);
}

SECHEAP_NOINLINE size_t sizeOfSlowly(const void *block) {
  if (bind::isEarlyBlock(block))
    return bind::sizeOfEarly(block);
  const size_t size = block && bind::ensureStarted() ? process->allocator.sizeOf(block) : 0;
  if (SECHEAP_LIKELY(size != heap::kNoBlock))
    return size;
  const map::Place place = map::describe(addressOf(block));
  const bool isFreed = place.kind == map::Place::Freed;
  report::raise({isFreed ? report::Kind::HeapUseAfterFree : report::Kind::InvalidFree,
                 {"malloc_usable_size"},
                 report::Access::None,
                 addressOf(block),
                 0,
                 place,
                 0,
                 isFreed ? "the block has been freed" : "no live block starts there"});
  return 0;
}

} // namespace

// Some programs allocate only through realloc, so that case saves no registers.
void *reallocate(void *block, size_t size, report::Caller caller) {
  return block ? reallocateBlock(block, size, caller) : allocate(size);
}

void *allocateZeroed(size_t size, heap::Bucket bucket) {
  // From a page on, it pays to know whether the slot is still zero.
  if (void *block = size < 4 * kKiB ? allocateQueued(process->mallocGate, size, bucket) : nullptr)
    return size <= heap::kMostWipedBlock && heap::settings->demands.wipesSmall
               ? block
               : os::libc->memset(block, 0, size);
  return allocateSlowly(size, heap::kMinAlignment, true, map::Family::Malloc, bucket);
}

void *allocateAligned(size_t alignment, size_t size, heap::Bucket bucket) {
  if (alignment <= heap::kMinAlignment)
    return allocate(size, bucket);
  if (alignment > SIZE_MAX / 2 + 1) {
    errno = EINVAL;
    return nullptr;
  }
  return allocateSlowly(size, ceilPowerOfTwo(alignment), false, map::Family::Malloc, bucket);
}

// Before glibc 2.38 this is memalign, and programs pass it alignments that C does not allow.
void *allocateAlignedAsC(size_t alignment, size_t size, heap::Bucket bucket) {
  if (!isPowerOfTwo(alignment) && bind::ensureStarted() && os::libc->minorVersion >= 38) {
    errno = EINVAL;
    return nullptr;
  }
  return allocateAligned(alignment, size, bucket);
}

int allocateInto(void **result, size_t alignment, size_t size, heap::Bucket bucket) {
  if (!isPowerOfTwo(alignment) || alignment < sizeof(void *))
    return EINVAL;
  void *block = allocateAligned(alignment, size, bucket);
  if (!block)
    return ENOMEM;
  *result = block;
  return 0;
}

} // namespace secheap::entry

extern "C" {

void *secheap_own_malloc(size_t size) { return entry::allocate(size); }

void secheap_own_free(void *block) { entry::release(block, {"free"}); }

void *secheap_own_calloc(size_t count, size_t size) {
  return entry::allocateZeroed(saturatingMultiply(count, size), heap::kUntypedBucket);
}

void *secheap_own_realloc(void *block, size_t size) {
  return entry::reallocate(block, size, {"realloc"});
}

void *secheap_own_memalign(size_t alignment, size_t size) {
  return entry::allocateAligned(alignment, size, heap::kUntypedBucket);
}

void *secheap_own_aligned_alloc(size_t alignment, size_t size) {
  return entry::allocateAlignedAsC(alignment, size, heap::kUntypedBucket);
}

int secheap_own_posix_memalign(void **result, size_t alignment, size_t size) {
  return entry::allocateInto(result, alignment, size, heap::kUntypedBucket);
}

void *secheap_own_valloc(size_t size) { return secheap_own_memalign(os::pageSize(), size); }

void *secheap_own_pvalloc(size_t size) { return secheap_own_valloc(entry::wholePages(size)); }

// The size that was asked for, so that it never disagrees with the checks.
size_t secheap_own_malloc_usable_size(void *block) {
  map::Slot slot;
  const bool isSmall = heap::startsSmall(addressOf(block), slot) && slot.slotSize != 0;
  return SECHEAP_LIKELY(isSmall) ? slot.blockSize : entry::sizeOfSlowly(block);
}

} // extern "C"

#define SECHEAP_EXPORT_OWN(name, ...) SECHEAP_EXPORT_AS(name, secheap_own_##name)
SECHEAP_MALLOC_FAMILY(SECHEAP_EXPORT_OWN)

// Wrappers of malloc call these to reach "the real one", and then mix its blocks with ours.
SECHEAP_EXPORT_AS(__libc_malloc, secheap_own_malloc)
SECHEAP_EXPORT_AS(__libc_calloc, secheap_own_calloc)
SECHEAP_EXPORT_AS(__libc_realloc, secheap_own_realloc)
SECHEAP_EXPORT_AS(__libc_free, secheap_own_free)
SECHEAP_EXPORT_AS(__libc_memalign, secheap_own_memalign)
SECHEAP_EXPORT_AS(__libc_valloc, secheap_own_valloc)
SECHEAP_EXPORT_AS(__libc_pvalloc, secheap_own_pvalloc)
SECHEAP_EXPORT_AS(cfree, secheap_own_free)
