#include "checks/judged.h"

#include "checks/text.h"

namespace secheap::checks {
namespace {

bool runsOn(const char *text, size_t room, size_t limit) {
  return text && room < limit && !endsWithin(text, room);
}

} // namespace

bool judgeTouched(const Call &call, size_t access, size_t bytes) {
  if (call.addressOf(access) == 0)
    return false;
  if (SECHEAP_LIKELY(bytes <= call.roomOf(access)))
    return true;
  judge(call, access, bytes);
  return false;
}

bool judgeBytesAt(const Call &call, const void *start, size_t bytes, bool writes) {
  if (!start)
    return false;
  if (SECHEAP_LIKELY(bytes <= roomAt(addressOf(start), writes, call.row.confinesAll())))
    return true;
  judgeAt(call, addressOf(start), bytes, writes);
  return false;
}

void judgeString(const Call &call, size_t access, size_t limit) {
  const size_t room = call.roomOf(access);
  if (runsOn(pointerTo<char>(call.addressOf(access)), room, limit))
    judge(call, access, room + 1);
}

void judgeStringAt(const Call &call, const char *text, size_t limit) {
  const size_t room = roomAt(addressOf(text), false);
  if (runsOn(text, room, limit))
    judgeAt(call, addressOf(text), room + 1, false);
}

} // namespace secheap::checks
