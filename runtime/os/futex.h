// Waiting for a word to change, within a process or between two that share it.
#pragma once

#include "base/atomic.h"

namespace secheap::os {

enum class Sharing : uint8_t { Threads, Processes };

// Returns once the word may no longer hold `value`. False if the time ran out; 0 is no limit.
bool waitWhile(const Atomic<uint32_t> &word, uint32_t value, Sharing sharing,
               unsigned milliseconds = 0);

void wake(const Atomic<uint32_t> &word, Sharing sharing, int waiters = 1);

// One round of a busy wait.
SECHEAP_INLINE void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("isb");
#endif
}

} // namespace secheap::os
