// The kernel starts most system calls again after a tracer has stopped their thread. But it ends
// some waits with EINTR, and returns early from a transfer that has begun.
#pragma once

#include "os/child.h"

#include <sys/user.h>

namespace secheap::os {

// Has such a call go on, for a thread that the caller traces and has stopped. The caller is a
// helper of `parent`.
void resumeInterruptedCall(int thread, user_regs_struct &registers, Parent &parent);

} // namespace secheap::os
