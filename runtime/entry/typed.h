// The functions of allocators.def for a known type, for calls that are bound to the runtime's own.
#pragma once

#include "entry/allocate.h"
#include "entry/malloc.h"
#include "entry/new.h"

namespace secheap::entry::typed {

// What the compiler knew of a call.
struct Facts {
  const abi::Site *site;
  uint64_t token;

  SECHEAP_INLINE heap::Bucket bucket() const {
    // The program's first allocation needs the secret too.
    if (SECHEAP_UNLIKELY(!heap::settings->keys))
      bind::ensureStarted();
    return heap::bucketOf(token);
  }
};

SECHEAP_INLINE void *as_malloc(Facts facts, size_t size) { return allocate(size, facts.bucket()); }

SECHEAP_INLINE void *as_calloc(Facts facts, size_t count, size_t size) {
  return allocateZeroed(saturatingMultiply(count, size), facts.bucket());
}

// A block keeps the bucket that it has.
SECHEAP_INLINE void *as_realloc(Facts facts, void *block, size_t size) {
  return block ? reallocate(block, size, {"realloc", facts.site}) : as_malloc(facts, size);
}

inline void *as_reallocarray(Facts facts, void *block, size_t count, size_t size) {
  return process->ownsMalloc ? as_realloc(facts, block, saturatingMultiply(count, size))
                             : secheap_own_reallocarray(block, count, size);
}

inline void *as_memalign(Facts facts, size_t alignment, size_t size) {
  return allocateAligned(alignment, size, facts.bucket());
}

inline void *as_aligned_alloc(Facts facts, size_t alignment, size_t size) {
  return allocateAlignedAsC(alignment, size, facts.bucket());
}

inline int as_posix_memalign(Facts facts, void **result, size_t alignment, size_t size) {
  return allocateInto(result, alignment, size, facts.bucket());
}

inline void *as_valloc(Facts facts, size_t size) {
  return as_memalign(facts, os::pageSize(), size);
}

inline void *as_pvalloc(Facts facts, size_t size) { return as_valloc(facts, wholePages(size)); }

template <class... Rest> SECHEAP_INLINE size_t alignmentIn(size_t alignment, Rest...) {
  return alignment;
}
SECHEAP_INLINE size_t alignmentIn(const void * /*nothrow*/ = nullptr) {
  return heap::kMinAlignment;
}

// Where memory has run out, or the program has replaced an operator, `kOwn` has the rules.
template <auto kOwn, map::Family kFamily, class... Rest>
SECHEAP_NOINLINE void *newSlowly(Facts facts, size_t size, Rest... rest) {
  const size_t alignment = max(alignmentIn(rest...), heap::kMinAlignment);
  if (void *block = alignment == heap::kMinAlignment ? newDirectly(size) : nullptr)
    return block;
  const heap::Bucket bucket = facts.bucket();
  void *block = process->ownsNew && isPowerOfTwo(alignment)
                    ? allocateSlowly(size, alignment, false, kFamily, bucket)
                    : nullptr;
  return block ? block : kOwn(size, rest...);
}

#define SECHEAP_TYPED_NEW(name, family)                                                            \
  template <class... Rest>                                                                         \
  SECHEAP_INLINE void *as_##name(Facts facts, size_t size, Rest... rest) {                         \
    if (alignmentIn(rest...) <= heap::kMinAlignment)                                               \
      if (void *block = allocateQueued(process->newGate, size, heap::bucketOf(facts.token)))       \
        return block;                                                                              \
    return newSlowly<secheap_own_##name, map::Family::family>(facts, size, rest...);               \
  }

SECHEAP_TYPED_NEW(_Znwm, New)
SECHEAP_TYPED_NEW(_Znam, NewArray)
SECHEAP_TYPED_NEW(_ZnwmRKSt9nothrow_t, New)
SECHEAP_TYPED_NEW(_ZnamRKSt9nothrow_t, NewArray)
SECHEAP_TYPED_NEW(_ZnwmSt11align_val_t, New)
SECHEAP_TYPED_NEW(_ZnamSt11align_val_t, NewArray)
SECHEAP_TYPED_NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, New)
SECHEAP_TYPED_NEW(_ZnamSt11align_val_tRKSt9nothrow_t, NewArray)

} // namespace secheap::entry::typed
