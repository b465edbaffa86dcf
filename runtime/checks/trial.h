// The rules for calls that find out only as they run whether they reach the end of an array. Where
// the count exceeds the room, a trial that stays inside decides.
#pragma once

#include "checks/judged.h"
#include "checks/stand_in.h"

#include <errno.h>
#include <regex.h>
#include <time.h>

namespace secheap::checks {

// select and pselect. The first three accesses are the sets.
struct Select {
  template <class Entry, class Function, class Timeout, class... Mask>
  static int run(Facts facts, Function function, int count, void *reading, void *writing,
                 void *failing, Timeout timeout, Mask... mask) {
    const uintptr_t words[] = {wordOf(count), wordOf(reading), wordOf(writing), wordOf(failing),
                               wordOf(timeout)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    (judgeBytesAt(call, mask, abi::size::kSignalMask.factor, false), ...);
    const size_t bytes = alignUp(words[0], kWordBits) / 8;
    for (size_t set = 0; set < 3; set++)
      if (SECHEAP_UNLIKELY(call.addressOf(set) != 0 && bytes > call.roomOf(set)) &&
          passesRoom(call, set, function, Mask()...))
        judge(call, set, bytes);
    return function(count, reading, writing, failing, timeout, mask...);
  }

private:
  static constexpr size_t kWordBits = 64;

  // The kernel stops at the end of the process's table of descriptors, so a count such as
  // getdtablesize() is harmless. It shows that end by ignoring a descriptor beyond it.
  template <class Function, class... Mask>
  SECHEAP_COLD static bool passesRoom(const Call &call, size_t set, Function function,
                                      Mask... noMask) {
    const size_t fitting = call.roomOf(set) / sizeof(uint64_t);
    if (fitting == 0)
      return true;
    const StandIn trial(call, set, (fitting + 1) * sizeof(uint64_t));
    if (!trial)
      return false;
    os::libc->memset(trial.data(), 0, trial.size());
    const uintptr_t beyond = addressOf(trial.data()) + fitting * sizeof(uint64_t);
    storeTo(beyond, uint64_t{1});
    timespec now = {};
    const int before = errno;
    const int ready = function(static_cast<int>(fitting * kWordBits + 1), trial.data(), nullptr,
                               nullptr, &now, noMask...);
    const bool seen = ready < 0 ? errno == EBADF : ready > 0 || loadFrom<uint64_t>(beyond) == 0;
    errno = before;
    return seen;
  }
};

// regexec fills the whole array of matches, but only if there is a match.
struct Match {
  template <class Entry, class Function>
  static int run(Facts facts, Function function, const void *pattern, const char *text,
                 size_t count, void *matches, int flags) {
    const uintptr_t words[] = {wordOf(pattern), wordOf(text), count, wordOf(matches)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    if (!(flags & REG_STARTEND))
      judgeString(call, 1);
    else if (judgeBytesAt(call, matches, sizeof(regmatch_t), false))
      judgeTouched(call, 1, wordOf(static_cast<regmatch_t *>(matches)->rm_eo));
    const size_t bytes = call.bytesOf(0, count);
    if (SECHEAP_UNLIKELY(matches && bytes > call.roomOf(0)) &&
        !static_cast<const regex_t *>(pattern)->no_sub &&
        function(pattern, text, 0, matches, flags) == 0)
      judge(call, 0, bytes);
    return function(pattern, text, count, matches, flags);
  }
};

// lfind, and lsearch, which appends the key if it is not found.
template <bool kAppends> struct LinearSearch {
  template <class Entry, class Function, class Array>
  static void *run(Facts facts, Function function, const void *key, Array array, void *count,
                   size_t size, void *compare) {
    const uintptr_t words[] = {wordOf(key), wordOf(array), wordOf(count)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    const size_t *const held = wholeAt<size_t>(call, 2);
    const size_t room = call.roomOf(0);
    if (SECHEAP_LIKELY(!held || saturatingMultiply(*held + kAppends, size) <= room))
      return function(key, array, count, size, compare);

    // The comparison may count its calls, so the trial takes the place of the search.
    const auto differ = reinterpret_cast<int (*)(const void *, const void *)>(compare);
    for (size_t i = 0; i < *held; i++) {
      if (i == room / size)
        judge(call, 0, (i + 1) * size);
      if (void *const element = pointerTo(words[1] + i * size); differ(key, element) == 0)
        return element;
    }
    if (!kAppends)
      return nullptr;
    judge(call, 0, (*held + 1) * size);
    return os::libc->memcpy(pointerTo(words[1] + (*static_cast<size_t *>(count))++ * size), key,
                            size);
  }
};

// backtrace. Each step from the entry point to libc is a jump, so that no frame of ours shows.
struct Backtrace {
  template <class Entry, class Function>
  SECHEAP_INLINE static int run(Facts facts, Function function, void *frames, int limit) {
    if (wordOf(limit) * sizeof(void *) <=
        min(roomAt(addressOf(frames), true, false), facts.boundOf(0)))
      return function(frames, limit);
    return runAside<Entry>(facts, function, frames, limit);
  }

private:
  template <class Entry, class Function>
  SECHEAP_COLD static int runAside(Facts facts, Function function, void *frames, int limit) {
    constexpr size_t kSlack = 32;
    const uintptr_t words[] = {wordOf(frames), wordOf(limit)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t most = min(call.roomOf(0) / sizeof(void *), call.countOf(0)) + kSlack;
    const StandIn trial(call, 0, min(most, size_t{INT32_MAX}) * sizeof(void *));
    if (!trial)
      return function(frames, limit);
    void **const found = pointerTo<void *>(addressOf(trial.data()));
    const int all = function(found, static_cast<int>(trial.size() / sizeof(void *)));
    // The first frame is this function's.
    const int count = clamp(all - 1, 0, limit);
    os::libc->memmove(found, found + 1, count * sizeof(void *));
    trial.deliver(count * sizeof(void *));
    return count;
  }
};

} // namespace secheap::checks
