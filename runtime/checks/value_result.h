// The rules for accept, getsockopt and their kin: the argument after the buffer points to a limit,
// which the kernel replaces with the size of its answer.
#pragma once

#include "checks/readable.h"
#include "checks/receive.h"

namespace secheap::checks {

// Judges the limit's own place, and returns it. 0 if the answer is sure to fit.
SECHEAP_INLINE uintptr_t limitAtRisk(const Call &call, size_t access, size_t mostAnswer) {
  if (call.addressOf(access) == 0)
    return 0;
  const uintptr_t limit = call.arguments[call.row.accesses[access].pointer + 1];
  if (SECHEAP_UNLIKELY(roomAt(limit, true) < sizeof(socklen_t)))
    judgeAt(call, limit, sizeof(socklen_t), true);
  const size_t room = call.roomOf(access);
  if (room >= mostAnswer)
    return 0;
  return isReadable(limit, sizeof(socklen_t)) && wordOf(loadFrom<int>(limit)) <= room ? 0 : limit;
}

// For an answer of any size.
template <size_t kAccess> struct ValueResult {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_UNLIKELY(!allFit(call)))
      judgeDeclared(call);
    if (const uintptr_t length = limitAtRisk(call, kAccess, map::kUnbounded))
      return runAside(call, length, function, arguments...);
    return function(arguments...);
  }

private:
  template <class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(const Call &call, uintptr_t length, Function function,
                                    Arguments... arguments) {
    const size_t room = call.roomOf(kAccess);
    if (!isReadable(length, sizeof(socklen_t))) {
      const auto result = function(arguments...);
      // Netlink alone answers with the size that it would have needed.
      if (result >= 0 && call.arguments[1] != SOL_NETLINK && loadFrom<socklen_t>(length) > room)
        judge(call, kAccess, loadFrom<socklen_t>(length));
      return result;
    }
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

// For a socket's address. `Rule` judges the rest of the call.
template <size_t kAccess, class Rule = Declared> struct AddressResult {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (const uintptr_t length = limitAtRisk(call, kAccess, sizeof(sockaddr_storage)))
      return runAside<Entry>(call, length, function, arguments...);
    return Rule::template run<Entry>(facts, function, arguments...);
  }

private:
  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(const Call &call, uintptr_t length, Function function,
                                    Arguments... arguments) {
    alignas(sockaddr_storage) char aside[sizeof(sockaddr_storage)];
    const Landing landing = {call.addressOf(kAccess), min(call.roomOf(kAccess), sizeof aside),
                             sizeof aside, aside};
    const bool knowsLimit = isReadable(length, sizeof(socklen_t));
    const size_t limit = knowsLimit ? loadFrom<socklen_t>(length) : sizeof aside;
    if (!knowsLimit)
      landing.mirror();
    uintptr_t bits[] = {bitsOf(arguments)...};
    bits[Entry::kRow.accesses[kAccess].pointer] = addressOf(aside);
    const auto result = callWith<Arguments...>(
        [&](Arguments... changed) {
          return Rule::template run<Entry>(call.facts, function, changed...);
        },
        bits);
    if (result < 0)
      return result;
    size_t bytes = min(min(limit, sizeof aside), size_t{loadFrom<socklen_t>(length)});
    if (!knowsLimit)
      bytes = landing.changed(bytes);
    if (bytes > call.roomOf(kAccess))
      judge(call, kAccess, bytes);
    landing.move(0, bytes, landing.target);
    return result;
  }
};

template <const Reception &kKind> using ReceiveFrom = AddressResult<1, Receive<kKind>>;

} // namespace secheap::checks
