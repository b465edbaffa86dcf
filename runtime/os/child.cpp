#include "os/child.h"

#include "os/futex.h"
#include "os/libc.h"
#include "os/memory.h"
#include "os/process.h"
#include "os/sandbox.h"
#include "os/signals.h"

#include <errno.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace secheap::os {
namespace {

constexpr long kCloseRange = 436; // Older headers lack the name.

struct Task {
  void (*run)(void *);
  void *context;
  bool keepsDescriptors;
};

void closeEveryDescriptor() {
  if (!failed(call(kCloseRange, 0, ~0U, 0)))
    return;
  rlimit limit = {1024, 1024};
  call(SYS_prlimit64, 0, RLIMIT_NOFILE, 0, &limit);
  for (size_t descriptor = 0; descriptor < min<size_t>(limit.rlim_cur, kMiB); descriptor++)
    call(SYS_close, descriptor);
}

int begin(void *context) {
  const Task &task = *static_cast<Task *>(context);
  if (!task.keepsDescriptors)
    closeEveryDescriptor();
  task.run(task.context);
  return 0;
}

// `accompany` runs beside the child.
template <class Accompany>
long runTask(Task task, int flags, Atomic<uint32_t> *cleared, Accompany accompany) {
  const uintptr_t stack = mapAligned(kChildStackBytes, pageSize(), Protection::ReadWrite);
  if (stack == 0)
    return -ENOMEM;
  // It shares our memory, so none of the program's handlers may run in it.
  const BlockedSignals blocked;
  const int savedErrno = errno;
  const int child = libc->services.clone(begin, pointerTo(stack + kChildStackBytes),
                                         CLONE_VM | flags, &task, nullptr, nullptr, cleared);
  const long result = child < 0 ? -errno : 0;
  if (child > 0) {
    accompany(child);
    hasEnded(child, true);
  }
  errno = savedErrno;
  unmap(stack, kChildStackBytes);
  return result;
}

} // namespace

long runInChild(void (*run)(void *), void *context) {
  return runTask({run, context, false}, CLONE_VFORK, nullptr, [](int) {});
}

long Parent::runHelper(void (*run)(void *), void *context) {
  turn.store(Helpers);
  process = processId();
  return runTask({run, context, true}, CLONE_CHILD_CLEARTID, &turn, [&](int helper) {
    for (uint32_t now = Helpers; now != Over; now = turn.acquire()) {
      if (now == Parents) {
        errand(errandContext, helper);
        turn.compareAndSwap(Parents, Helpers);
        wake(turn, Sharing::Processes);
      }
      waitWhile(turn, Helpers, Sharing::Processes);
    }
  });
}

void Parent::ask(void (*run)(void *, int), void *context) {
  errand = run;
  errandContext = context;
  turn.release(Parents);
  wake(turn, Sharing::Processes);
  constexpr unsigned kPatienceMilliseconds = 1000;
  // The process may have been killed.
  while (turn.acquire() == Parents)
    if (!waitWhile(turn, Parents, Sharing::Processes, kPatienceMilliseconds) &&
        call(SYS_getppid) != process)
      call(SYS_exit, 0);
}

long startCopy(void (*run)(), bool isInHelper) {
  const long copy = call(SYS_clone, isInHelper ? CLONE_PARENT : 0, 0, 0, 0, 0);
  if (copy == 0) {
    closeEveryDescriptor();
    run();
    call(SYS_exit, 0);
  }
  return copy;
}

bool mayHaveChildren() {
  return maySurvive({SYS_clone, SYS_wait4, SYS_exit, kCloseRange, SYS_prlimit64});
}

bool hasEnded(long copy, bool waits) {
  long result = -EINTR;
  while (result == -EINTR)
    result = call(SYS_wait4, copy, 0, __WCLONE | (waits ? 0 : WNOHANG), 0);
  return result != 0;
}

} // namespace secheap::os
