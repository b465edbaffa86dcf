// An atomic value that needs no constructor, so that zeroed memory is a valid one.
#pragma once

#include "base/compiler.h"

namespace secheap {

template <class T> struct Atomic {
  T value;

  // These order nothing.
  SECHEAP_INLINE T load() const { return __atomic_load_n(&value, __ATOMIC_RELAXED); }
  SECHEAP_INLINE void store(T next) { __atomic_store_n(&value, next, __ATOMIC_RELAXED); }
  SECHEAP_INLINE T add(T amount) { return __atomic_fetch_add(&value, amount, __ATOMIC_RELAXED); }
  SECHEAP_INLINE T subtract(T amount) {
    return __atomic_fetch_sub(&value, amount, __ATOMIC_RELAXED);
  }

  SECHEAP_INLINE T acquire() const { return __atomic_load_n(&value, __ATOMIC_ACQUIRE); }
  SECHEAP_INLINE void release(T next) { __atomic_store_n(&value, next, __ATOMIC_RELEASE); }

  // These both acquire and release.
  SECHEAP_INLINE T exchange(T next) { return __atomic_exchange_n(&value, next, __ATOMIC_ACQ_REL); }
  SECHEAP_INLINE bool compareAndSwap(T expected, T next) {
    return __atomic_compare_exchange_n(&value, &expected, next, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
  }
};

} // namespace secheap
