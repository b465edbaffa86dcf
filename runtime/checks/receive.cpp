#include "checks/receive.h"

namespace secheap::checks {

// With MSG_TRUNC, TCP discards the data and other protocols store it. Asking which this is would be
// a system call, so the landing has to tell.
Receipt::Receipt(const Call &call, const Reception &kind, uintptr_t *bits)
    : call(call), unit(kind.unit),
      mayDiscard(kind.flags != abi::kNoArgument && (bits[kind.flags] & MSG_TRUNC)) {
  judgeDeclared(call);
  const uintptr_t target = call.addressOf(0);
  const size_t count = saturatingMultiply(call.countOf(0), unit);
  const size_t room = call.roomOf(0);
  if (count <= room)
    return;
  // glibc is about to end the program then, and a report says more than it would.
  const bool failsFortify = kind.knownSize != abi::kNoArgument && count > bits[kind.knownSize];
  if (failsFortify || (!mayDiscard && countIsJudged(target))) {
    judge(call, 0, count);
    return;
  }

  landing = Landing::of(target, room, count, mayDiscard || mayGoOn(call));
  if (call.countOf(0) > kind.mostCount)
    return;
  char *memory = scratch.reserve(landing.footprint());
  if (!memory) {
    landing = Landing::of(target, room, count, false);
    memory = scratch.reserve(landing.footprint());
  }
  if (!memory)
    return;
  landing.place(memory);
  if (mayDiscard)
    landing.mirror();
  const Access &access = call.row.accesses[0];
  bits[access.pointer] = addressOf(landing.start);
  bits[access.count.argument] = landing.bytes / unit;
}

void Receipt::deliver(long result) const {
  if (result <= 0 || landing.bytes == 0)
    return;
  size_t bytes = min(result * unit, landing.bytes);
  if (mayDiscard)
    bytes = landing.start ? landing.changed(bytes) : 0;
  // If there was no memory for a landing, this is late, but still before the program sees the data.
  if (bytes > call.roomOf(0))
    judge(call, 0, bytes);
  if (landing.start)
    landing.move(0, bytes, landing.target);
}

} // namespace secheap::checks
