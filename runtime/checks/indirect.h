// The rules for system calls that find their buffers in a list: readv, sendmsg and their kin. In
// these rows the first access stands for the data, and the second for the list.
#pragma once

#include "checks/scatter.h"
#include "checks/stand_in.h"

namespace secheap::checks {

// Judges all that can be judged before the call. False if that is not everything: a buffer for
// receiving is smaller than its count, or a list lies where only the kernel can read it safely.
bool judgeListed(const Call &call, List list, bool mayDiscard);

// Judges the bytes that a call with this result has moved, which shows that its lists are readable.
void judgeMoved(const Call &call, List list, long result);

// kFlags is the index of the MSG_ flags of a call that receives.
template <List kList, int8_t kFlags = abi::kNoArgument> struct Listed {
  template <class Entry, class Function, class... Arguments>
  SECHEAP_INLINE static auto run(Facts facts, Function function, Arguments... arguments) {
    const uintptr_t words[] = {wordOf(arguments)...};
    const Call call = {Entry::kRow, Entry::kName, facts, words};
    bool mayDiscard = false;
    if constexpr (kFlags != abi::kNoArgument)
      mayDiscard = argumentAt<kFlags>(arguments...) & MSG_TRUNC;
    if (SECHEAP_UNLIKELY(!fits(call, 2) || !fits(call, 3)))
      judgeDeclared(call);
    if (SECHEAP_LIKELY(judgeListed(call, kList, mayDiscard)))
      return function(arguments...);
    return runWatched<Entry>(call, mayDiscard, function, arguments...);
  }

private:
  template <class Entry, class Function, class... Arguments>
  SECHEAP_COLD static auto runWatched(const Call &call, bool mayDiscard, Function function,
                                      Arguments... arguments) {
    if constexpr (Entry::kRow.accesses[0].writes) {
      uintptr_t bits[] = {bitsOf(arguments)...};
      if (Scatter scatter(call, kList, mayDiscard); scatter.substitute(bits)) {
        const Cleanup cleanup = scatter.scratch.releaseAfter(isLibcs<Entry>(function));
        const auto result = callWith<Arguments...>(function, bits);
        scatter.deliver(result);
        return result;
      }
    }
    const auto result = function(arguments...);
    if (result >= 0 && !mayDiscard)
      judgeMoved(call, kList, result);
    return result;
  }
};

using Vectors = Listed<List::Vectors>;
using SendMessage = Listed<List::Message>;
using SendMessages = Listed<List::Messages>;
using ReceiveMessage = Listed<List::Message, 2>;
using ReceiveMessages = Listed<List::Messages, 3>;

} // namespace secheap::checks
