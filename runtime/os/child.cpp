#include "os/child.h"

#include "os/libc.h"
#include "os/memory.h"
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
  closeEveryDescriptor();
  task.run(task.context);
  return 0;
}

} // namespace

long runInChild(void (*run)(void *), void *context) {
  const uintptr_t stack = mapAligned(kChildStackBytes, pageSize(), Protection::ReadWrite);
  if (stack == 0)
    return -ENOMEM;
  Task task = {run, context};
  // It shares our memory, so none of the program's handlers may run in it.
  const BlockedSignals blocked;
  const int savedErrno = errno;
  const int child = libc->services.clone(begin, pointerTo(stack + kChildStackBytes),
                                         CLONE_VM | CLONE_VFORK, &task);
  const long result = child < 0 ? -errno : 0;
  if (child > 0)
    call(SYS_wait4, child, 0, __WCLONE);
  errno = savedErrno;
  unmap(stack, kChildStackBytes);
  return result;
}

} // namespace secheap::os
