// The rules for read, recv and their kin. The row's first access has a count, which may be
// generous, and the result says how many elements arrived.
#pragma once

#include "checks/landing.h"
#include "checks/stand_in.h"

#include <sys/epoll.h>
#include <sys/socket.h>

namespace secheap::checks {

// A kind of call. The first two are indexes of arguments.
struct Reception {
  int8_t flags = abi::kNoArgument;     // The MSG_ flags.
  int8_t knownSize = abi::kNoArgument; // The size that a _FORTIFY_SOURCE form holds the count to.
  size_t unit = 1;                     // The bytes of an element.
  size_t mostCount = SIZE_MAX;         // The kernel refuses a larger one.
};

// One call whose count did not plainly fit.
class Receipt {
public:
  // Changes the arguments in `bits` if the data is to land aside.
  Receipt(const Call &call, const Reception &kind, uintptr_t *bits);
  void deliver(long result) const;

  Scratch scratch;

private:
  const Call &call;
  size_t unit;
  bool mayDiscard;
  Landing landing;
};

template <const Reception &kKind> struct Receive {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    if (SECHEAP_LIKELY(saturatingMultiply(call.countOf(0), kKind.unit) <= call.quickRoomOf(0) &&
                       fits(call, 1) && fits(call, 2) && fits(call, 3)))
      return function(arguments...);
    return runAside<Entry>(facts, function, arguments...);
  }

private:
  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runAside(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    uintptr_t bits[] = {bitsOf(arguments)...};
    Receipt receipt(call, kKind, bits);
    const Cleanup cleanup = receipt.scratch.releaseAfter(isLibcs<Entry>(function));
    const auto result = callWith<Arguments...>(function, bits);
    receipt.deliver(result);
    return result;
  }
};

inline constexpr Reception kPlainly = {};
inline constexpr Reception kRead = {abi::kNoArgument, abi::kNoArgument, 1, PTRDIFF_MAX};
inline constexpr Reception kFortifiedRead = {abi::kNoArgument, 3, 1, PTRDIFF_MAX};
inline constexpr Reception kFortifiedPread = {abi::kNoArgument, 4, 1, PTRDIFF_MAX};
inline constexpr Reception kRecv = {3};
inline constexpr Reception kFortifiedRecv = {4, 3};
// The size of an event differs between architectures, and the row gives the largest.
inline constexpr Reception kEvents = {abi::kNoArgument, abi::kNoArgument, sizeof(epoll_event),
                                      INT32_MAX / sizeof(epoll_event)};

} // namespace secheap::checks
