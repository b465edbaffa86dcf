// What a forked helper does to stand apart from the program that it is a copy of.
#pragma once

#include "base/range.h"

#include <linux/audit.h>

namespace secheap::os {

// As a seccomp filter sees it.
#if defined(__x86_64__)
inline constexpr uint32_t kAuditArchitecture = AUDIT_ARCH_X86_64;
#else
inline constexpr uint32_t kAuditArchitecture = AUDIT_ARCH_AARCH64;
#endif

// Leaves the terminal's session and the working folder, and bars debuggers and core files, and
// new privileges. Returns 0 or -errno.
long detach();

// Unmaps all but these ranges and the runtime's own module. libc and the thread's TLS go too. It
// reorders `kept`, whose last entry it fills in itself.
void keepOnly(Range *kept, size_t count);

// From now on, in every thread, any other system call ends the process. Returns 0 or -errno.
long allowOnly(const long *calls, size_t count);

} // namespace secheap::os
