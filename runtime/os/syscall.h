// The one way into the kernel. It bypasses libc, whose wrappers set errno, are cancellation points
// and may be interposed by code that allocates.
#pragma once

#include "base/compiler.h"

#include <sys/syscall.h>

namespace secheap::os {

// Returns the result, or -errno.
long invoke(long number, long a = 0, long b = 0, long c = 0, long d = 0, long e = 0, long f = 0);

template <class... Arguments> long call(long number, Arguments... arguments) {
  return invoke(number,
                (long)arguments...); // NOLINT(*-casting, *-c-style-cast): integers and pointers
}

constexpr bool failed(long result) { return result < 0 && result > -4096; }

} // namespace secheap::os
