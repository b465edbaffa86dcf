// The one place where a failed fast check becomes a report, or is dismissed.
#pragma once

#include "checks/call.h"

namespace secheap::checks {

// Looks again at whether an access of the call may touch `bytes` bytes, and reports it if not.
// If this returns, the call goes ahead as the program made it.
SECHEAP_COLD void judge(const Call &call, size_t access, size_t bytes);

// The same for a buffer that no row names, such as one of an iovec or of a %s.
SECHEAP_COLD void judgeAt(const Call &call, uintptr_t address, size_t bytes, bool writes);

} // namespace secheap::checks
