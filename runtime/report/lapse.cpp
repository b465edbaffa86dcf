#include "report/lapse.h"

#include "base/atomic.h"
#include "os/memory.h"
#include "os/syscall.h"
#include "report/error.h"
#include "report/log.h"

#include <sys/mman.h>

namespace secheap::report {
namespace {

Atomic<bool> announced[kLapseKinds];

// Any vacant place will do, and every width of address has these.
void leaveMark(Lapse lapse) {
  constexpr uintptr_t kAttempts = 64;
  for (uintptr_t high = 1; high <= kAttempts; high++) {
    const uintptr_t wanted = high << 32 | markOf(lapse);
    const long got =
        os::call(SYS_mmap, wanted, os::pageSize(), PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (os::failed(got) || static_cast<uintptr_t>(got) == wanted)
      return;
    os::unmap(got, os::pageSize());
  }
}

} // namespace

void announce(Lapse lapse, Text cause) {
  if (announced[static_cast<size_t>(lapse)].exchange(true))
    return;
  leaveMark(lapse);
  // Under a filter that would kill for the warning, `secheap check` still finds the mark.
  if (mayLog())
    warn(cause);
}

void announce(Lapse lapse, Text cause, long result) {
  FixedText<256> line;
  announce(lapse, addFailure(line.add(cause).add(": "), result).text());
}

} // namespace secheap::report
