// How instrumented code tells of its stack and global objects: see secheap/inline_abi.h.
#include "map/objects.h"
#include "bind/process.h"
#include "os/stack_range.h"

using namespace secheap;
using map::kGranule;

namespace {

SECHEAP_NOINLINE void enterSlowly(uintptr_t low, uintptr_t start, uintptr_t end) {
  const Range granules = {low, alignUp(abi::v2::stampAfter(end), kGranule)};
  if (!bind::process->isStarted.acquire() || granules.bytes() >= map::kMostPosition)
    return;
  for (uintptr_t at = granules.low; at < granules.high; at = alignUp(at + 1, map::kChunkSize))
    map::coverStack(at);
  map::recordOnStack({granules.low, start}, 0, map::kLead);
  map::recordOnStack({start, granules.high}, end, 0);
}

} // namespace

extern "C" {

SECHEAP_EXPORT void __secheap_enter_v2(uintptr_t start, size_t bytes, uintptr_t tag) {
  const uintptr_t end = start + bytes;
  const uintptr_t stampAt = abi::v2::stampAfter(end);
  storeTo(stampAt, addressOf(__builtin_return_address(0)) ^ abi::v2::stampOf(tag));
  const uintptr_t low = start - tag % 2 * map::kLeadBytes;
  Atomic<map::State> *states = map::stackStatesAt(low, stampAt - low + sizeof stampAt);
  if (!states)
    return enterSlowly(low, start, end);
  if (low != start) {
    map::fillStates(states, map::kLeadBytes / kGranule, map::kLead);
    states += map::kLeadBytes / kGranule;
  }
  map::fillStates(states, (stampAt - start) / kGranule + 1, map::stateFor(start, end));
}

SECHEAP_EXPORT void __secheap_leave_v2(uintptr_t low, size_t bytes) {
  if (Atomic<map::State> *states = map::stackStatesAt(low, bytes); states && bytes != 0)
    map::fillStates(states, bytes / kGranule, map::kReturned);
  else
    map::recordOnStack({low, low + bytes}, 0, map::kReturned);
}

SECHEAP_EXPORT void __secheap_add_globals_v2(const abi::v2::Global *first,
                                             const abi::v2::Global *end) {
  if (!bind::ensureStarted())
    return;
  map::coverStack(os::stackPointer()); // While the program still allows system calls.
  for (; first != end; first++)
    map::addGlobal(addressOf(first) + first->offset, first->bytes);
}

SECHEAP_EXPORT void __secheap_remove_globals_v2(const abi::v2::Global *first,
                                                const abi::v2::Global *end) {
  for (; first != end; first++)
    map::removeGlobal(addressOf(first) + first->offset, first->bytes);
}

} // extern "C"
