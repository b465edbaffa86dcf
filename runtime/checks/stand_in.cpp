#include "checks/stand_in.h"

namespace secheap::checks {

StandIn::StandIn(const Call &call, size_t access, size_t bytes)
    : call(call), access(access), bytes(bytes), buffer(bytes),
      start(bytes != 0 ? buffer.data() : nullptr) {}

size_t StandIn::sizeFor(const Call &call, size_t access, size_t slack) {
  const size_t limit = call.bytesOf(access, call.countOf(access));
  const size_t room = call.roomOf(access);
  if (limit <= room || call.addressOf(access) == 0)
    return 0;
  const size_t bytes = room + min(limit - room, slack);
  return bytes - bytes % call.row.accesses[access].elementSize;
}

void StandIn::substitute(uintptr_t *bits) const {
  if (!start)
    return;
  const Access &described = call.row.accesses[access];
  bits[described.pointer] = addressOf(start);
  if (described.count.argument != abi::kNoArgument)
    bits[described.count.argument] = bytes / described.elementSize;
}

void StandIn::mark() const {
  if (start)
    os::libc->memset(start, kMark, bytes);
}

size_t StandIn::written() const { return start ? writtenBytes(start, bytes) : 0; }

void StandIn::deliver(size_t count) const {
  if (!start || count == 0)
    return;
  if (count > call.roomOf(access))
    judge(call, access, count);
  os::libc->memcpy(pointerTo(call.addressOf(access)), start, count);
}

} // namespace secheap::checks
