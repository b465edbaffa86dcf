// The rules for functions on counted buffers that may stop short of the count.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

// memchr, wmemchr and rawmemchr.
struct FindElement : Examined<FindElement> {
  template <class... Arguments> SECHEAP_INLINE static bool passes(const Call &call, Arguments...) {
    return call.bytesOf(0, call.countOf(0)) <= call.quickRoomOf(0);
  }

  template <class Element, class Wanted, class... Limit>
  SECHEAP_INLINE static void examine(const Call &call, const Element *buffer, Wanted wanted,
                                     Limit...) {
    const size_t room = call.roomOf(0);
    if (call.bytesOf(0, call.countOf(0)) > room &&
        !findWithin(buffer, wanted, room / call.row.accesses[0].elementSize))
      judgeRunningOn(call, 0);
  }
};

// memccpy.
struct CopyUntil : Examined<CopyUntil> {
  SECHEAP_INLINE static bool passes(const Call &call, void *, const void *, int, size_t limit) {
    return limit <= min(call.quickRoomOf(0), call.quickRoomOf(1));
  }

  static void examine(const Call &call, void *, const void *from, int last, size_t limit) {
    const size_t readable = min(limit, call.roomOf(1));
    const void *found = findWithin(from, last, readable);
    const size_t bytes =
        found ? addressOf(found) - addressOf(from) + 1 : readable + (readable < limit ? 1 : 0);
    judge(call, 0, bytes);
    judge(call, 1, bytes);
  }
};

// swab, which leaves an odd byte alone and takes a negative count for none.
struct SwapPairs : Examined<SwapPairs> {
  SECHEAP_INLINE static bool passes(const Call &call, const void *, void *, long count) {
    return count < 2 || call.countOf(0) <= min(call.quickRoomOf(0), call.quickRoomOf(1));
  }

  static void examine(const Call &call, const void *, void *, long) {
    judge(call, 0, alignDown(call.countOf(0), 2));
    judge(call, 1, alignDown(call.countOf(0), 2));
  }
};

} // namespace secheap::checks
