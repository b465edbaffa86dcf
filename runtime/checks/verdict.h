// The one place where a failed fast check becomes a report, or is dismissed.
#pragma once

#include "checks/call.h"

namespace secheap::checks {

// Looks again at whether an access of the call may touch `bytes` bytes, and reports it if not.
// If this returns, the call goes ahead as the program made it.
SECHEAP_COLD void judge(const Call &call, size_t access, size_t bytes);

// The same for a buffer that no row names, such as one of an iovec or of a %s.
SECHEAP_COLD void judgeAt(const Call &call, uintptr_t address, size_t bytes, bool writes);

SECHEAP_INLINE void judgeBuffer(const Call &call, uintptr_t address, size_t bytes, bool writes) {
  if (SECHEAP_UNLIKELY(bytes > roomAt(address, writes)))
    judgeAt(call, address, bytes, writes);
}

// Whether the program may outlive a report on this call, and so needs all that the call would do.
SECHEAP_INLINE bool mayGoOn(const Call &call) {
  const abi::Site *site = call.facts.site;
  return options->on_error == OnError::Log || options->suppressions[0] != '\0' ||
         (site && (site->flags & abi::kSiteUnchecked));
}

} // namespace secheap::checks
