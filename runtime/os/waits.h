// A sweep's pause ends some timed waits, and the kernel does not say how long they had lasted. So
// the checks of those calls note when they begin.
#pragma once

#include "base/text.h"

#include <initializer_list>

namespace secheap::os {

struct Wait {
  uint64_t start; // By the monotonic clock, and 0 outside such a call.
  int subject;    // The call's first argument, or its low half.
};
inline SECHEAP_THREAD_LOCAL Wait currentWait;

// From `accept` on they may be given a socket, which has a time limit of its own.
constexpr bool mayWaitForTime(Text name) {
  for (const Text each :
       {"epoll_wait", "epoll_pwait", "epoll_pwait2",   "sigtimedwait", "semtimedop", "accept",
        "accept4",    "connect",     "read",           "__read_chk",   "readv",      "recv",
        "__recv_chk", "recvfrom",    "__recvfrom_chk", "recvmsg",      "write",      "writev",
        "send",       "sendto",      "sendmsg"})
    if (name.size == each.size && name.startsWith(each))
      return true;
  return false;
}

} // namespace secheap::os
