// A short-lived child that shares the process's memory but not its descriptors. The program gets no
// signal from it, and waitpid(-1) does not see it.
#pragma once

#include "base/bits.h"

namespace secheap::os {

inline constexpr size_t kChildStackBytes = 64 * kKiB;

// Waits until `run` returns. It starts with no descriptor open and every signal blocked. Returns 0,
// or -errno if there could be no child.
long runInChild(void (*run)(void *), void *context);

} // namespace secheap::os
