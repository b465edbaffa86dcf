// The kernel starts most system calls again after a tracer has stopped their thread. But it ends
// some waits with EINTR, and returns early from a transfer that has begun.
#pragma once

#include <sys/user.h>

namespace secheap::os {

// Has such a call go on, for a thread that the caller traces and has stopped. The caller shares the
// thread's memory, and has a copy of its descriptors.
void resumeInterruptedCall(int thread, user_regs_struct &registers);

} // namespace secheap::os
