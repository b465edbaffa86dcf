// The rule for calls that fill structs whose size differs between architectures. The row gives the
// largest size, which is safe for the pass whatever it compiles for.
#pragma once

#include "checks/declared.h"

#include <grp.h>
#include <gshadow.h>
#include <limits.h>
#include <net/if.h>
#include <poll.h>
#include <pwd.h>
#include <shadow.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/utsname.h>
#include <time.h>

namespace secheap::checks {

// The sizes that system.def spells out.
static_assert(sizeof(struct statx) == 256 && sizeof(struct statfs) == 120 &&
              sizeof(struct statvfs) == 112 && sizeof(utsname) == 390 && sizeof(rusage) == 144 &&
              sizeof(rlimit) == 16 && sizeof(passwd) == 48 && sizeof(group) == 32 &&
              sizeof(sgrp) == 32 && sizeof(spwd) == 72 && sizeof(tm) == 56 && sizeof(time_t) == 8 &&
              sizeof(timespec) == 16 && sizeof(pollfd) == 8 && sizeof(gid_t) == 4 &&
              PATH_MAX == 4096 && IF_NAMESIZE == 16);

template <class Record> struct Records {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    constexpr Access kAccess = Entry::kRow.accesses[0];
    static_assert(sizeof(Record) <= size_t{kAccess.count.factor} * kAccess.elementSize);
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t count = kAccess.count.argument == abi::kNoArgument ? 1 : call.countOf(0);
    const size_t bytes = saturatingMultiply(count, sizeof(Record));
    if (SECHEAP_UNLIKELY(bytes > call.roomOf(0)))
      judge(call, 0, bytes);
    return Declared::run<Entry>(facts, function, arguments...);
  }
};

} // namespace secheap::checks
