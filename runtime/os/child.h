// Short-lived children. The program gets no signal from them, and waitpid(-1) does not see them.
#pragma once

#include "base/bits.h"

namespace secheap::os {

inline constexpr size_t kChildStackBytes = 64 * kKiB;

// Waits until `run` returns. It shares the process's memory, and starts with no descriptor open and
// every signal blocked. Returns 0, or -errno if there could be no child.
long runInChild(void (*run)(void *), void *context);

// The same, but the child has a copy of the descriptors, and waits until the caller has run
// `introduce`.
long runInHelper(void (*run)(void *), void *context, void (*introduce)(int child));

// Calls `run` in a copy of the process that has no descriptor open, and does not wait for it. The
// caller has every signal blocked. Returns its id, or -errno. A helper makes it for its parent.
long startCopy(void (*run)(), bool isInHelper);

// Whether those two, and hasEnded(), are safe under the program's seccomp filters.
bool mayHaveChildren();

// Also true of one that is another process's child.
bool hasEnded(long copy, bool waits);

} // namespace secheap::os
