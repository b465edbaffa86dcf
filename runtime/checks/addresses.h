// The rules for calls that parse network addresses and domain names. They stop where the syntax
// ends, which may be long before a terminator. The text is the last access of their rows.
#pragma once

#include "checks/query.h"

#include <errno.h>

namespace secheap::checks {

// inet_aton and its kin.
void judgeDottedAddress(const Call &call);
using DottedAddress = Judged<judgeDottedAddress>;

// ether_line. The first access is the host's name, which is copied from the line.
void judgeEthernetLine(const Call &call);
using EthernetLine = Judged<judgeEthernetLine>;

// A name in a DNS message, whose end is the second argument.
void judgePackedName(const Call &call);
using SkipName = Judged<judgePackedName>;
using ExpandName = Judged<judgePackedName, Query>;

// dn_comp and its kin remember where they wrote, so they get the real size and not a stand-in.
struct PackName {
  template <class Entry, class Function, class Name, class Size>
  static int run(Facts facts, Function function, Name name, void *into, Size limit, void *known,
                 void *knownEnd) {
    const uintptr_t words[] = {wordOf(name), wordOf(into), wordOf(limit)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    if (const size_t room = call.roomOf(0); into && call.countOf(0) > room) {
      const int before = errno;
      if (const int length = function(name, into, room, known, knownEnd); length >= 0)
        return length;
      // Either the room was too little, or this is no valid name.
      char longest[256];
      if (function(name, longest, sizeof longest, nullptr, nullptr) >= 0)
        judge(call, 0, room + 1);
      errno = before;
    }
    return function(name, into, limit, known, knownEnd);
  }
};

} // namespace secheap::checks
