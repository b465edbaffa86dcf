// Stack and global objects in the page map, so that the one lookup knows their ends too.
//
// A chunk that holds any has a table with a state for each *granule* of 16 bytes. The pass aligns
// and pads each object, so no granule has two. A record of a global is certain. One on a stack may
// have outlived its frame, as after longjmp, so it is grounds only for a closer look.
#pragma once

#include "base/range.h"
#include "map/page_map.h"

#include <initializer_list>

namespace secheap::map {

using abi::v2::kGranule;
using abi::v2::kLeadBytes;

// A granule's state is the end of its object, kForeign where there is none, or one of these. All
// three fail the quick check.
inline constexpr State kUnwritten = 0; // As kForeign: a new table costs no memory until it is used.
inline constexpr State kLead = 2;      // In the gap before an array.
inline constexpr State kReturned = 3;  // The object's function has returned, or left its scope.

SECHEAP_INLINE Atomic<State> *granulesOf(SlotTable &table) {
  return pointerTo<Atomic<State>>(addressOf(&table) + sizeof table);
}

// The states of whole granules of a stack, in the usual case. Otherwise null.
SECHEAP_INLINE Atomic<State> *stackStatesAt(uintptr_t low, size_t bytes) {
  SlotTable &table = tableOf(rowAt(low).table.acquire());
  const size_t offset = low % kChunkSize;
  if (SECHEAP_UNLIKELY(offset + bytes > table.stackBytes.load()))
    return nullptr;
  return granulesOf(table) + offset / kGranule;
}

// The state of the granule at `address`, for an object that ends at `end`.
SECHEAP_INLINE State stateFor(uintptr_t address, uintptr_t end) {
  return static_cast<State>(end - alignDown(address, kChunkSize) + kGranule);
}

SECHEAP_INLINE void fillStates(Atomic<State> *states, size_t count, State state) {
  using Four = State __attribute__((vector_size(16)));
  if (count < 4) {
    for (const size_t index : {size_t{0}, count / 2, count - 1})
      states[index].store(state);
    return;
  }
  const Four four = {state, state, state, state};
  const auto put = [&](size_t at) { storeTo(addressOf(states + at), four); };
  size_t last = count - 4;
#pragma GCC unroll 1
  for (; last >= 16; last -= 16)
    put(last), put(last - 4), put(last - 8), put(last - 12);
  put(0), put(min<size_t>(last, 4)), put(min<size_t>(last, 8)), put(min<size_t>(last, 12)),
      put(last);
}

// For whole granules of a stack, in any chunks. They get the end `end`, or if that is 0, `state`.
// A stack that lies in a block or a recorded global gets no records.
void recordOnStack(Range granules, uintptr_t end, State state);

// Gives a chunk its table, unless it has one or is the heap's. It gives up rather than wait for
// long, since it may be running in a signal handler.
void coverStack(uintptr_t address);

void addGlobal(uintptr_t start, size_t bytes);
void removeGlobal(uintptr_t start, size_t bytes);

// What the records say of an address.
struct Object {
  enum Kind : uint8_t { None, Unwritten, Returned, Stack, Global };

  Kind kind = None;
  bool isBefore = false; // The address lies in the object's lead.
  uintptr_t end = 0;     // For the last two kinds.
};
Object objectAt(uintptr_t address);

// For an address at which objectAt() has found one that ends at `end`. The second takes time in
// proportion to the answer.
bool startsObject(uintptr_t address, uintptr_t end);
uintptr_t startOfObject(uintptr_t address, uintptr_t end);

// Takes back what the records say of the address, and the same of the granules that follow.
void forgetObjectAt(uintptr_t address);

// It comes just before that of the root.
void visitObjectLock(os::LockVisitor visit);

} // namespace secheap::map
