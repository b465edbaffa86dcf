// mlockall, which the kernel refuses if all of the process's addresses exceed RLIMIT_MEMLOCK.
#pragma once

namespace secheap::os {

// Returns 0 or -errno. The gaps between a module's segments hold nothing and may take 2 MiB each,
// so a process that fits the limit without them is locked without them. That makes up for some of
// the addresses that the runtime takes.
long lockAllMemory(int flags);

} // namespace secheap::os
