#include "os/tool.h"

#include "os/child.h"
#include "os/file.h"
#include "os/libc.h"
#include "os/memory.h"
#include "os/process.h"
#include "os/syscall.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

namespace secheap::os {
namespace {

constexpr long kUnknown = -1;

// A number in one of /proc's status files. `label` starts with its line's only newline.
long statusField(const char *path, Text label) {
  const File file(path);
  long value = kUnknown;
  size_t matched = 0;
  char piece[128];
  for (long count; (count = file.read(piece, sizeof piece)) > 0;) {
    for (const char next : Text(piece, count)) {
      if (next == '\n')
        matched = 1;
      else if (matched < label.size)
        matched = next == label[matched] ? matched + 1 : 0;
      else if (next >= '0' && next <= '9')
        value = max(value, 0L) * 10 + (next - '0');
    }
  }
  return value;
}

struct Job {
  const char *const *arguments;
  char *output;
  size_t capacity;
  timespec timeLeft;
  uintptr_t toolStack;
  size_t printed;
};

int becomeTool(void *context) {
  const Job &job = *static_cast<Job *>(context);
  const char *const environment[] = {nullptr};
  call(SYS_close, STDIN_FILENO);
  call(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
  call(SYS_dup3, STDIN_FILENO, STDERR_FILENO, 0);
  call(SYS_execve, job.arguments[0], job.arguments, environment);
  return 1;
}

// execve makes any child send SIGCHLD, so this process, which never calls it, stands between.
void supervise(void *context) {
  Job &job = *static_cast<Job *>(context);
  int ends[2]; // They become 0 and 1.
  if (failed(call(SYS_pipe2, ends, 0)))
    return;
  const int tool =
      libc->services.clone(becomeTool, pointerTo(job.toolStack), CLONE_VM | CLONE_VFORK, &job);
  if (tool < 0)
    return;
  call(SYS_close, STDOUT_FILENO);
  size_t size = 0;
  pollfd readable = {STDIN_FILENO, POLLIN, 0};
  // The kernel counts the time down.
  while (call(SYS_ppoll, &readable, 1, &job.timeLeft) > 0) {
    const long count = call(SYS_read, STDIN_FILENO, job.output + size, job.capacity - size);
    if (count <= 0) {
      job.printed = size;
      break;
    }
    size += count;
  }
  call(SYS_kill, tool, SIGKILL);
  call(SYS_wait4, tool, 0, __WALL);
}

} // namespace

bool mayRunTools() {
  constexpr char kOwn[] = "/proc/thread-self/status";
  if (isPrivileged())
    return false;
  const long mode = statusField(kOwn, "\nSeccomp:");
  if (mode == 0)
    return true;
  // A filter cannot be read. One that the first process has too is a container's, under which
  // programs are started all the time.
  constexpr Text kFilters = "\nSeccomp_filters:";
  const long filters = statusField(kOwn, kFilters);
  return filters > 0 && processId() != 1 && filters == statusField("/proc/1/status", kFilters);
}

bool findTool(Text name, TextBuffer &path) {
  const char *variable = environmentValue("PATH");
  for (Text rest = variable ? variable : "/usr/bin"; !rest.empty();) {
    const Text folder = rest.first(rest.find(':'));
    rest = rest.from(folder.size + 1);
    path.clear();
    path.add(folder).add('/').add(name);
    if (folder.startsWith("/") && call(SYS_faccessat, AT_FDCWD, path.terminated(), X_OK) == 0)
      return true;
  }
  return false;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the supervisor writes it.
Text runTool(const char *const *arguments, char *output, size_t capacity, unsigned seconds) {
  const uintptr_t stack = mapAligned(kChildStackBytes, pageSize(), Protection::ReadWrite);
  if (stack == 0)
    return {};
  Job job = {arguments, output, capacity, {seconds, 0}, stack + kChildStackBytes, 0};
  runInChild(supervise, &job);
  unmap(stack, kChildStackBytes);
  return {output, job.printed};
}

} // namespace secheap::os
