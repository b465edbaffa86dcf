// The rules for calls that put an answer of unknown size in a buffer, such as getcwd. The row's
// first access gives the limit, and the call is judged by what it writes.
#pragma once

#include "checks/judged.h"
#include "checks/stand_in.h"

#include <netinet/in.h>
#include <sys/socket.h>

namespace secheap::checks {

// Beyond the longest path and the largest extended attribute.
inline constexpr size_t kQuerySlack = 64 * kKiB;

// What shows how long an answer is.
enum class EndsAt : uint8_t {
  Terminator,
  Result, // It counts the elements.
  Either, // Binary data, of which a call that fails may write some too.
};

template <EndsAt kEnd> struct QueryRule {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordFor(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    if (SECHEAP_LIKELY(limitFits(call, 0)))
      return function(arguments...);
    return runAside(call, std::index_sequence_for<Arguments...>(), function, arguments...);
  }

private:
  // Only a word can have been replaced.
  template <class T> SECHEAP_INLINE static uintptr_t pack([[maybe_unused]] T argument) {
    if constexpr (kIsWord<T>)
      return bitsOf(argument);
    else
      return 0;
  }
  template <class T>
  SECHEAP_INLINE static T unpack([[maybe_unused]] uintptr_t bits, [[maybe_unused]] T argument) {
    if constexpr (kIsWord<T>)
      return (T)bits;
    else
      return argument;
  }

  template <size_t... kIndex, class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(const Call &call, std::index_sequence<kIndex...>,
                                    Function function, Arguments... arguments) {
    uintptr_t bits[] = {pack(arguments)...};
    const StandIn buffer(call, 0, StandIn::sizeFor(call, 0, kQuerySlack));
    buffer.substitute(bits);
    if constexpr (kEnd != EndsAt::Result)
      buffer.mark();
    const auto result = function(unpack(bits[kIndex], arguments)...);
    size_t bytes = kEnd != EndsAt::Result ? buffer.written() : 0;
    if constexpr (kEnd != EndsAt::Terminator)
      if (result > 0)
        bytes = max(bytes, min(call.bytesOf(0, result), buffer.size()));
    buffer.deliver(bytes);
    return buffer.translate(result);
  }
};

using Query = QueryRule<EndsAt::Terminator>;
using CountedQuery = QueryRule<EndsAt::Result>;
using ResolverQuery = QueryRule<EndsAt::Either>;

// openpty has one pointer more than a row has places: the window's size.
using OpenTerminal = Judged<judgeArgument<4, abi::size::kWindowSize.factor, false>, Query>;

// msgrcv, whose limit and result leave out the word that holds the message's type.
struct ReceiveQueued {
  template <class Entry, class Function>
  static long run(Facts facts, Function function, int queue, void *message, size_t limit, long type,
                  int flags) {
    constexpr long kHeader = sizeof(long);
    if (limit > INT64_MAX)
      return function(queue, message, limit, type, flags);
    const auto receive = [=](int, void *into, size_t bytes) {
      const long length = function(queue, into, bytes - kHeader, type, flags);
      return length < 0 ? length : length + kHeader;
    };
    const long bytes = CountedQuery::run<Entry>(facts, receive, queue, message, limit + kHeader);
    return bytes < 0 ? bytes : bytes - kHeader;
  }
};

// klogctl, of whose actions only these three use the buffer.
struct KernelLog {
  template <class Entry, class Function>
  static int run(Facts facts, Function function, int action, char *buffer, int limit) {
    constexpr int kRead = 2, kReadAndClear = 4;
    if (action < kRead || action > kReadAndClear)
      return function(action, buffer, limit);
    return CountedQuery::run<Entry>(facts, function, action, buffer, limit);
  }
};

// strptime sets only the members that its format leads to, and may stop anywhere in a long text.
// So only the text's first byte is judged beforehand, and the result shows how much more was read.
struct ParseTime {
  template <class Entry, class Function, class... Locale>
  static char *run(Facts facts, Function function, const char *text, const char *format, void *time,
                   Locale... locale) {
    const uintptr_t words[] = {wordOf(text), wordOf(format), wordOf(time)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    const auto parse = [&](const char *, const char *, void *into) {
      if (into != time)
        os::libc->memcpy(into, time, min(call.roomOf(0), call.countOf(0)));
      return function(text, format, into, locale...);
    };
    const bool starts = judgeTouched(call, 1, 1);
    char *const end = Query::run<Entry>(facts, parse, text, format, time);
    if (starts && end)
      judgeTouched(call, 1, end - text);
    return end;
  }
};

// getnameinfo, which has two answers. Of the address it reads as much as the family needs.
struct NameInfo {
  template <class Entry, class Function, class... Arguments>
  static int run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAddress(call);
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

private:
  static void judgeAddress(const Call &call) {
    const size_t length = call.countOf(2);
    if (length < sizeof(sa_family_t) || !judgeTouched(call, 2, sizeof(sa_family_t)))
      return;
    const auto family = loadFrom<sa_family_t>(call.addressOf(2));
    if (family == AF_INET && length >= sizeof(sockaddr_in))
      judgeTouched(call, 2, offsetof(sockaddr_in, sin_zero));
    else if (family == AF_INET6 && length >= sizeof(sockaddr_in6))
      judgeTouched(call, 2, sizeof(sockaddr_in6));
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
  template <class Entry, class Function, class... Size>
  static int run(Facts facts, Function function, int family, const char *text, void *address,
                 Size... fortifiedSize) {
    const uintptr_t words[] = {wordOf(family), wordOf(text), wordOf(address)};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    judgeAll(call);
    const size_t bytes = family == AF_INET ? 4 : 16;
    if (bytes <= call.roomOf(0))
      return function(family, text, address, fortifiedSize...);
    const StandIn buffer(call, 0, bytes);
    const int result = function(family, text, buffer.data(), fortifiedSize...);
    buffer.deliver(result == 1 ? bytes : 0);
    return result;
  }
};

} // namespace secheap::checks
