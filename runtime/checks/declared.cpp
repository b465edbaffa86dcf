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

void judgeAll(const Call &call) {
  for (size_t access = 0; access < call.row.accessCount; access++)
    if (call.addressOf(access) != 0 && !fits(call, access))
      return judgeDeclared(call);
}

void judgeRow(const Row &row, const char *name, Facts facts, const uintptr_t *words) {
  judgeAll({row, name, facts, words});
}

} // namespace secheap::checks
