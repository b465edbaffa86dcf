// The rules for system calls that find their buffers, or a buffer's size, in memory.
#pragma once

#include "checks/stand_in.h"

#include <sys/socket.h>

namespace secheap::checks {

// Whether a rule may read what the kernel is about to. A wild pointer must still give EFAULT.
bool isReadable(uintptr_t address, size_t bytes);

// In these rows the first access stands for the data, and the second for the array that lists it.
void judgeVectors(const Call &call);
void judgeMessages(const Call &call);

template <void (*kJudge)(const Call &)> struct Listed {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    kJudge({Entry::kRow, Entry::kName, facts, words});
    return function(arguments...);
  }
};

using Vectors = Listed<judgeVectors>;
using Messages = Listed<judgeMessages>;

// accept and its kin: the argument after the buffer points to a limit, which the kernel replaces
// with the size of its answer.
template <size_t kAccess> struct ValueResult {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_UNLIKELY(!allFit(call)))
      judgeDeclared(call);
    if (call.addressOf(kAccess) == 0)
      return function(arguments...);
    const uintptr_t length = words[call.row.accesses[kAccess].pointer + 1];
    if (SECHEAP_UNLIKELY(roomAt(length, true) < sizeof(socklen_t)))
      judgeAt(call, length, sizeof(socklen_t), true);
    const size_t room = call.roomOf(kAccess);
    if (room == map::kUnbounded || !isReadable(length, sizeof(socklen_t)) ||
        wordOf(loadFrom<int>(length)) <= room)
      return function(arguments...);
    return runAside(call, length, room, function, arguments...);
  }

private:
  template <class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(const Call &call, uintptr_t length, size_t room,
                                    Function function, Arguments... arguments) {
    const size_t limit = loadFrom<socklen_t>(length);
    const StandIn buffer(call, kAccess, limit);
    uintptr_t bits[] = {bitsOf(arguments)...};
    buffer.substitute(bits);
    if (buffer) // Some socket options take their question from the buffer.
      os::libc->memcpy(buffer.data(), pointerTo(call.addressOf(kAccess)), min(room, limit));
    const auto result = callWith<Arguments...>(function, bits);
    if (result >= 0)
      buffer.deliver(min(limit, size_t{loadFrom<socklen_t>(length)}));
    return result;
  }
};

} // namespace secheap::checks
