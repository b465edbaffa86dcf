#include "os/child.h"

#include "os/futex.h"
#include "os/libc.h"
#include "os/memory.h"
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
  void (*introduce)(int child);
  Atomic<uint32_t> mayBegin;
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
  // The parent may be killed before it has said anything.
  constexpr unsigned kPatienceMilliseconds = 10'000;
  if (task.introduce)
    waitWhile(task.mayBegin, 0, Sharing::Threads, kPatienceMilliseconds);
  else
    closeEveryDescriptor();
  task.run(task.context);
  return 0;
}

} // namespace

long runInHelper(void (*run)(void *), void *context, void (*introduce)(int child)) {
  Task task = {run, context, introduce, {}};
  const uintptr_t stack = mapAligned(kChildStackBytes, pageSize(), Protection::ReadWrite);
  if (stack == 0)
    return -ENOMEM;
  // It shares our memory, so none of the program's handlers may run in it.
  const BlockedSignals blocked;
  const int savedErrno = errno;
  const int child = libc->services.clone(begin, pointerTo(stack + kChildStackBytes),
                                         CLONE_VM | (task.introduce ? 0 : CLONE_VFORK), &task);
  const long result = child < 0 ? -errno : 0;
  if (child > 0 && task.introduce) {
    task.introduce(child);
    task.mayBegin.release(1);
    wake(task.mayBegin, Sharing::Threads);
  }
  if (child > 0)
    hasEnded(child, true);
  errno = savedErrno;
  unmap(stack, kChildStackBytes);
  return result;
}

long runInChild(void (*run)(void *), void *context) { return runInHelper(run, context, nullptr); }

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
