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

} // namespace secheap::checks
