#include "checks/declared.h"

namespace secheap::checks {
namespace {

SECHEAP_INLINE void judgeIfInDoubt(const Call &call) {
  for (size_t access = 0; access < call.row.accessCount; access++) {
    const size_t room = call.addressOf(access) != 0 ? call.quickRoomOf(access) : map::kUnbounded;
    if (room != map::kUnbounded && measure(call, access, room) > room)
      return judgeDeclared(call);
  }
}

} // namespace

void judgeDeclared(const Call &call) {
  for (size_t access = 0; access < call.row.accessCount; access++) {
    const size_t room = call.roomOf(access);
    if (room == map::kUnbounded)
      continue;
    if (const size_t bytes = measure(call, access, room); bytes > room)
      judge(call, access, bytes);
  }
}

void judgeAll(const Call &call) { judgeIfInDoubt(call); }

void judgeRow(const Row &row, const char *name, Facts facts, const uintptr_t *words) {
  judgeIfInDoubt({row, name, facts, words});
}

} // namespace secheap::checks
