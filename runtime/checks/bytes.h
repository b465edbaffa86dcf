// The rules for functions on counted buffers that may stop short of the count.
#pragma once

#include "checks/text.h"

namespace secheap::checks {

// memchr, wmemchr and rawmemchr.
struct FindElement : Examined<FindElement> {
  template <class... Arguments> SECHEAP_INLINE static bool passes(const Call &call, Arguments...) {
    return call.quicklyHolds(0, call.bytesOf(0, call.countOf(0)));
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

// memcmp and its kin. libc may read all of the count at once, so it is given only what fits.
struct CompareCounted {
  template <class Entry, class Function, class Element>
  SECHEAP_INLINE static int run(Facts facts, Function function, const Element *left,
                                const Element *right, size_t count) {
    const uintptr_t words[] = {wordOf(left), wordOf(right), count};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t bytes = call.bytesOf(0, count);
    if (SECHEAP_LIKELY(call.quicklyHolds(0, bytes) && call.quicklyHolds(1, bytes)))
      return function(left, right, count);
    return runWithin<Entry>(facts, function, left, right, count);
  }

private:
  template <class Entry, class Function, class Element>
  SECHEAP_NOINLINE static int runWithin(Facts facts, Function function, const Element *left,
                                        const Element *right, size_t count) {
    const uintptr_t words[] = {wordOf(left), wordOf(right), count};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t room = min(call.roomOf(0), call.roomOf(1));
    const size_t bytes = call.bytesOf(0, count);
    if (bytes <= room)
      return function(left, right, count);
    if (!options->check_counts)
      if (const int order = function(left, right, room / Entry::kRow.accesses[0].elementSize))
        return order;
    // The shorter comes first, since the comparison leaves that one first.
    const size_t shorter = call.roomOf(0) == room ? 0 : 1;
    judge(call, shorter, bytes);
    judge(call, 1 - shorter, bytes);
    return function(left, right, count);
  }
};

// memmem, which stops at the first match.
struct FindBytes {
  template <class Entry, class Function>
  SECHEAP_INLINE static void *run(Facts facts, Function function, const void *bytes, size_t count,
                                  const void *needle, size_t length) {
    const uintptr_t words[] = {wordOf(bytes), count, wordOf(needle), length};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_LIKELY(count <= call.quickRoomOf(0) && length <= call.quickRoomOf(1)))
      return function(bytes, count, needle, length);
    return runWithin<Entry>(facts, function, bytes, count, needle, length);
  }

private:
  template <class Entry, class Function>
  SECHEAP_NOINLINE static void *runWithin(Facts facts, Function function, const void *bytes,
                                          size_t count, const void *needle, size_t length) {
    const uintptr_t words[] = {wordOf(bytes), count, wordOf(needle), length};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    // An empty needle, or one that is too long to be found, settles it without a look.
    if (options->check_counts || (length != 0 && length <= count)) {
      judge(call, 1, length);
      if (const size_t room = call.roomOf(0); count > room && !options->check_counts)
        if (void *found = function(bytes, room, needle, length))
          return found;
      judge(call, 0, count);
    }
    return function(bytes, count, needle, length);
  }
};

// bsearch. Only its callback touches an element, and may use any part of it. So the mistake is to
// hand it one that starts outside the block, and seeing that takes making the search here.
struct SearchSorted {
  template <class Entry, class Function>
  static void *run(Facts facts, Function function, const void *key, const void *array, size_t count,
                   size_t size, void *compare) {
    const uintptr_t words[] = {wordOf(key), wordOf(array), count, size};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t room = call.roomOf(0);
    if (SECHEAP_LIKELY(call.countOf(0) <= room) || !isLibcs<Entry>(function))
      return function(key, array, count, size, compare);
    for (size_t first = 0; count != 0;) {
      const size_t offset = (first + count / 2) * size;
      if (offset >= room)
        judge(call, 0, saturatingAdd(offset, size));
      void *const element = pointerTo(addressOf(array) + offset);
      const int order =
          reinterpret_cast<int (*)(const void *, const void *)>(compare)(key, element);
      if (order == 0)
        return element;
      first += order > 0 ? count / 2 + 1 : 0;
      count = (count - (order > 0)) / 2;
    }
    return nullptr;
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
