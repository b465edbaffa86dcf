#include "os/futex.h"

#include "os/syscall.h"

#include <errno.h>
#include <linux/futex.h>
#include <time.h>

namespace secheap::os {
namespace {

int flagOf(Sharing sharing) { return sharing == Sharing::Threads ? FUTEX_PRIVATE_FLAG : 0; }

} // namespace

bool waitWhile(const Atomic<uint32_t> &word, uint32_t value, Sharing sharing,
               unsigned milliseconds) {
  const timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1'000'000L};
  return call(SYS_futex, &word.value, FUTEX_WAIT | flagOf(sharing), value,
              milliseconds != 0 ? &limit : nullptr) != -ETIMEDOUT;
}

void wake(const Atomic<uint32_t> &word, Sharing sharing, int waiters) {
  call(SYS_futex, &word.value, FUTEX_WAKE | flagOf(sharing), waiters);
}

} // namespace secheap::os
