// The signal goes to the process, and the kernel gives each copy to a thread that has not blocked
// it. A thread that takes one blocks it, sends more, and waits. So they spread to every thread,
// even one that is just being started.
#include "os/halt.h"

#include "os/futex.h"
#include "os/process.h"
#include "os/threads.h"

#include <limits.h>

namespace secheap::os {
namespace {

Atomic<uint32_t> isHalted;

void send(int copies) {
  const int process = processId();
  while (copies-- != 0)
    call(SYS_kill, process, kCancelSignal);
}

void stay(int, siginfo_t *, void *) {
  // The halting thread may be waiting for a lock that this one holds.
  constexpr unsigned kPatienceMilliseconds = 120'000;
  if (isHalted.load() != 0)
    send(2);
  while (isHalted.acquire() != 0)
    if (!waitWhile(isHalted, 1, Sharing::Threads, kPatienceMilliseconds))
      call(SYS_exit_group, 128 + SIGABRT);
}

} // namespace

void Halt::begin() {
  if (hasBegun || isAlone())
    return;
  const SignalAction model = SignalAction::of(kSetIdSignal);
  previous = SignalAction::of(kCancelSignal);
  if (!(model.flags & SA_SIGINFO) || !model.with(stay).install(kCancelSignal))
    return;
  hasBegun = true;
  isHalted.store(1);
  send(64);
}

void Halt::end() {
  if (!hasBegun)
    return;
  hasBegun = false;
  // Ignoring a signal drops the copies that are left. A thread may still send one afterwards, so
  // one that had no handler stays ignored; glibc installs its own before it sends any.
  SignalAction ignoring = previous;
  ignoring.handler = reinterpret_cast<SignalAction::Handler>(reinterpret_cast<uintptr_t>(SIG_IGN));
  ignoring.install(kCancelSignal);
  if (previous.handler)
    previous.install(kCancelSignal);
  isHalted.release(0);
  wake(isHalted, Sharing::Threads, INT_MAX);
}

} // namespace secheap::os
