// The rules for calls that put an answer of unknown size in a buffer, such as getcwd. The row's
// first access gives the limit, and the call is judged by what it writes.
#pragma once

#include "checks/stand_in.h"

#include <sys/socket.h>

namespace secheap::checks {

// Beyond the longest path and the largest extended attribute.
inline constexpr size_t kQuerySlack = 64 * kKiB;

template <bool kReturnsCount> struct QueryRule {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_LIKELY(limitFits(call, 0) && allFit(call)))
      return function(arguments...);
    return runAside(call, function, arguments...);
  }

private:
  template <class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(const Call &call, Function function, Arguments... arguments) {
    judgeDeclared(call);
    uintptr_t bits[] = {bitsOf(arguments)...};
    const StandIn buffer(call, 0, StandIn::sizeFor(call, 0, kQuerySlack));
    buffer.substitute(bits);
    if constexpr (!kReturnsCount)
      buffer.mark();
    const auto result = callWith<Arguments...>(function, bits);
    if constexpr (kReturnsCount)
      buffer.deliver(result > 0 ? min(call.bytesOf(0, result), buffer.size()) : 0);
    else
      buffer.deliver(buffer.written());
    return buffer.translate(result);
  }
};

using Query = QueryRule<false>;       // The answer is a terminated string.
using CountedQuery = QueryRule<true>; // The result says how many elements it has.

// getnameinfo, which has two answers.
struct NameInfo {
  template <class Entry, class Function, class... Arguments>
  static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (limitFits(call, 0) && limitFits(call, 1))
      return function(arguments...);
    uintptr_t bits[] = {bitsOf(arguments)...};
    const StandIn buffers[] = {{call, 0, StandIn::sizeFor(call, 0, kQuerySlack)},
                               {call, 1, StandIn::sizeFor(call, 1, kQuerySlack)}};
    for (const StandIn &buffer : buffers) {
      buffer.substitute(bits);
      buffer.mark();
    }
    const int result = callWith<Arguments...>(function, bits);
    for (const StandIn &buffer : buffers)
      buffer.deliver(buffer.written());
    return result;
  }
};

// inet_ntop: the family in the first argument gives the size of the binary address.
struct AddressToText {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const size_t bytes = words[0] == AF_INET ? 4 : 16;
    if ((words[0] == AF_INET || words[0] == AF_INET6) && bytes > call.roomOf(1))
      judge(call, 1, bytes);
    return Query::run<Entry>(facts, function, arguments...);
  }
};

// Text that is no address writes nothing, so programs may try both families on one small buffer.
struct TextToAddress {
  template <class Entry, class Function>
  static int run(Facts facts, Function function, int family, const char *text, void *address) {
    const uintptr_t words[] = {wordOf(family), wordOf(text), wordOf(address)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (!allFit(call))
      judgeDeclared(call);
    const size_t bytes = family == AF_INET ? 4 : 16;
    if (bytes <= call.roomOf(0))
      return function(family, text, address);
    const StandIn buffer(call, 0, bytes);
    const int result = function(family, text, buffer.data());
    buffer.deliver(result == 1 ? bytes : 0);
    return result;
  }
};

} // namespace secheap::checks
