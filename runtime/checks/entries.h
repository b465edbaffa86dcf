// The rules for calls that fetch an entry of a database or a directory into the program's buffer.
// Unlike a query's answer, such an entry is reached through pointers into the buffer.
#pragma once

#include "checks/query.h"

#include <errno.h>
#include <mntent.h>

namespace secheap::checks {

// getpwnam_r and its kin. A call that overstates its scratch buffer is given the real size, and is
// reported only if that is too little. `kSetsErrno` is for a function whose result does not say so.
template <bool kSetsErrno> struct LookupRule {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    if (SECHEAP_LIKELY(limitFits(call, 0)))
      return function(arguments...);
    return runInRoom(call, function, arguments...);
  }

private:
  // No entry fits in less, so the verdict need not depend on which databases the machine has.
  static constexpr size_t kLeastEntry = 8;

  template <class Function, class... Arguments>
  SECHEAP_COLD static int runInRoom(const Call &call, Function function, Arguments... arguments) {
    const size_t room = call.roomOf(0);
    if (room >= kLeastEntry && room < call.countOf(0) && !options->check_counts) {
      uintptr_t bits[] = {bitsOf(arguments)...};
      bits[call.row.accesses[0].count.argument] = room;
      const int before = errno;
      errno = kSetsErrno ? 0 : before;
      const int result = callWith<Arguments...>(function, bits);
      // A stream that cannot seek back to the start of a long line gives ESPIPE.
      if (const int error = kSetsErrno ? errno : result; error != ERANGE && error != ESPIPE) {
        if (kSetsErrno && error == 0)
          errno = before;
        return result;
      }
      errno = before;
    }
    judgeTouched(call, 0, call.countOf(0));
    return function(arguments...);
  }
};

using Lookup = LookupRule<false>;
using NetgroupLookup = LookupRule<true>;

// For lookups with one pointer more than a row has places: to h_errno, or to the result.
template <size_t kArgument>
using LookupAndInt = Judged<judgeArgument<kArgument, sizeof(int), true>, Lookup>;
template <size_t kArgument>
using LookupAndWord = Judged<judgeArgument<kArgument, sizeof(void *), true>, Lookup>;

// getgrouplist, whose limit lies behind a pointer and is replaced by the number of groups.
struct GroupList {
  template <class Entry, class Function>
  static int run(Facts facts, Function function, const char *user, unsigned group, void *groups,
                 void *count) {
    const uintptr_t words[] = {wordOf(user), group, wordOf(groups), wordOf(count)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    const int *const limit = wholeAt<int>(call, 3);
    const size_t fitting = call.roomOf(0) / sizeof(gid_t);
    if (limit && groups && wordOf(*limit) > fitting) {
      int found = static_cast<int>(fitting);
      if (const int result = function(user, group, groups, &found); result >= 0) {
        *static_cast<int *>(count) = found;
        return result;
      }
      judgeTouched(call, 0, call.bytesOf(0, min(found, *limit)));
    }
    return function(user, group, groups, count);
  }
};

// getmntent_r. It cuts a long line short in silence, so it cannot simply be given the real size.
struct MountEntry {
  template <class Entry, class Function>
  static void *run(Facts facts, Function function, void *stream, void *entry, char *buffer,
                   int limit) {
    const auto fetch = [=](void *, void *, char *into, int bytes) {
      auto *const found = static_cast<mntent *>(function(stream, entry, into, bytes));
      if (found && into != buffer) {
        char **const members[] = {&found->mnt_fsname, &found->mnt_dir, &found->mnt_type,
                                  &found->mnt_opts};
        for (char **member : members)
          if (const size_t offset = addressOf(*member) - addressOf(into); offset < wordOf(bytes))
            *member = buffer + offset;
      }
      return static_cast<void *>(found);
    };
    return Query::run<Entry>(facts, fetch, stream, entry, buffer, limit);
  }
};

// readdir_r, which writes only as much of a struct dirent as the name needs.
struct DirectoryEntry {
  template <class Entry, class Function>
  static int run(Facts facts, Function function, void *directory, void *entry, void *result) {
    const auto fetch = [=](void *, void *into, void *) {
      const int error = function(directory, into, result);
      if (void **const found = static_cast<void **>(result); *found == into)
        *found = entry;
      return error;
    };
    return Query::run<Entry>(facts, fetch, directory, entry, result);
  }
};

} // namespace secheap::checks
