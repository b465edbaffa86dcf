// Each thread waits in a handler of the signal by which glibc passes setuid on to all threads.
#include "base/bits.h"
#include "os/futex.h"
#include "os/memory.h"
#include "os/pause.h"
#include "os/process.h"
#include "os/sealed.h"
#include "os/signals.h"

#include <limits.h>
#include <signal.h>

namespace secheap::os::pausing {
namespace {

SECHEAP_SEALED Sealed<SignalAction::Handler> glibcHandler = {};
Atomic<PausedThread *> threads;
Atomic<uint32_t> turn; // Odd during a pause.

// The kernel has saved the thread's registers on its stack.
void holdStill(int signal, siginfo_t *info, void *context) {
  if (info->si_code != SI_QUEUE)
    return glibcHandler.value(signal, info, context);
  const uintptr_t value = addressOf(info->si_value.sival_ptr);
  const auto wanted = static_cast<uint32_t>(value / kMostPausedThreads);
  if (turn.acquire() != wanted || wanted % 2 == 0)
    return; // That pause has given up.
  Atomic<uint32_t> &stage = threads.load()[value % kMostPausedThreads].stage;
  stage.release(wanted);
  wake(stage, Sharing::Threads);
  while (turn.acquire() == wanted)
    waitWhile(turn, wanted, Sharing::Threads);
}

bool install() {
  if (glibcHandler.value)
    return true;
  const SignalAction action = SignalAction::of(kSetIdSignal);
  if (!(action.flags & SA_SIGINFO))
    return false;
  if (const Unsealed unsealed; unsealed)
    glibcHandler.value = action.handler;
  else
    return false;
  return action.with(holdStill).install(kSetIdSignal);
}

void send(int process, int thread, uintptr_t value) {
  siginfo_t info = {};
  info.si_signo = kSetIdSignal;
  info.si_code = SI_QUEUE;
  info.si_value.sival_ptr = pointerTo(value);
  call(SYS_rt_tgsigqueueinfo, process, thread, kSetIdSignal, &info);
}

bool awaitHandler(int process, const PausedThread &thread, uint32_t current) {
  for (unsigned waited = 0; waited < kPatienceMilliseconds; waited++) {
    const uint32_t stage = thread.stage.acquire();
    if (stage == current || (waited != 0 && needsNoPause(process, thread.id)))
      return true;
    waitWhile(thread.stage, stage, Sharing::Threads, 1);
  }
  return false;
}

bool stopAll(Pause &pause, uint32_t current) {
  const int process = processId();
  const auto caller = static_cast<int>(call(SYS_gettid));
  for (size_t first = 0; listThreads(pause, process, caller); first = pause.count) {
    if (first == pause.count)
      return true;
    for (size_t index = first; index < pause.count; index++)
      send(process, pause.threads[index].id, current * kMostPausedThreads + index);
    for (size_t index = first; index < pause.count; index++)
      if (!awaitHandler(process, pause.threads[index], current))
        return false;
  }
  return false;
}

} // namespace

bool bySignal(Pause &pause) {
  if (!install())
    return false;
  threads.store(pause.threads);
  const uint32_t current = turn.load() + 1;
  turn.release(current);
  const bool isDone = stopAll(pause, current) && pause.work(pause);
  turn.release(current + 1);
  wake(turn, Sharing::Threads, INT_MAX);
  return isDone;
}

} // namespace secheap::os::pausing
