#include "checks/declared.h"

namespace secheap::checks {

void judgeDeclared(const Call &call) {
  for (size_t access = 0; access < call.row.accessCount; access++) {
    const size_t room = call.roomOf(access);
    if (room == map::kUnbounded)
      continue;
    if (const size_t bytes = measure(call, access, room); bytes > room)
      judge(call, access, bytes);
  }
}

void judgeRow(const Row &row, const char *name, Facts facts, const uintptr_t *words) {
  const Call call = {row, name, facts, words};
  for (size_t access = 0; access < row.accessCount; access++)
    if (call.quickRoomOf(access) != map::kUnbounded && !fits(call, access))
      return judgeDeclared(call);
}

} // namespace secheap::checks
