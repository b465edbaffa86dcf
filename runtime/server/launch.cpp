#include "server/launch.h"

#include "heap/supplier.h"
#include "os/child.h"
#include "os/libc.h"
#include "os/process.h"
#include "os/syscall.h"
#include "server/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

namespace secheap::server {
namespace {

using os::call;

constexpr long kMseal = 462; // Linux 6.10; older headers lack the name.
constexpr size_t kMostFiles = 1024;
constexpr size_t kOtherDescriptors = 4; // The lifeline twice, and a pipe.

struct Job {
  Start start;
  bool adoptsOrphans;
  Failure failure;
  Failure weakness = {};

  bool check(const char *step, long result) {
    if (os::failed(result))
      failure = {step, result};
    return !os::failed(result);
  }
};

size_t inPages(size_t bytes) { return alignUp(bytes, os::pageSize()); }

// Inaccessible, at a random address, with a page to spare on each side.
template <class T> bool reserve(T *&place, size_t bytes) {
  const size_t total = inPages(bytes) + 2 * os::pageSize();
  uintptr_t start = heap::randomAddress();
  if (os::mapAt(start, total, os::Protection::None) != os::MapResult::Mapped)
    start = os::mapAligned(total, os::pageSize(), os::Protection::None);
  place = start == 0 ? nullptr : pointerTo<T>(start + os::pageSize());
  return start != 0;
}

void unreserve(const void *place, size_t bytes) {
  if (place)
    os::unmap(addressOf(place) - os::pageSize(), inPages(bytes) + 2 * os::pageSize());
}

void keepFromChildren(const void *place, size_t bytes) {
  os::keepFromChildren(addressOf(place) - os::pageSize(), inPages(bytes) + 2 * os::pageSize());
}

bool makeFile(Job &job, long &file) {
  file = call(SYS_memfd_create, "secheap", MFD_ALLOW_SEALING);
  return job.check("memfd_create", file);
}

bool share(Job &job, uintptr_t place, size_t bytes, int protection, long file = -1) {
  const int flags = MAP_SHARED | MAP_FIXED | (file < 0 ? MAP_ANONYMOUS | MAP_NORESERVE : 0);
  return job.check("mmap", call(SYS_mmap, place, bytes, protection, flags, file, 0));
}

// The lifeline is a locked file that only a mapping keeps open. So the lock ends with the client's
// memory, at exit or exec, whatever the program does with its descriptors.
bool tieLifeline(Job &job) {
  const uintptr_t guard = addressOf(job.start.shared.first) - os::pageSize();
  return makeFile(job, job.start.lifeline) &&
         job.check("flock", call(SYS_flock, job.start.lifeline, LOCK_EX)) &&
         share(job, guard, os::pageSize(), PROT_NONE, job.start.lifeline) &&
         job.check("madvise", call(SYS_madvise, guard, os::pageSize(), MADV_DONTFORK));
}

// The program's soft limits were not meant for the server.
size_t raiseLimit(int resource) {
  rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
  call(SYS_prlimit64, 0, resource, 0, &limit);
  limit.rlim_cur = limit.rlim_max;
  call(SYS_prlimit64, 0, resource, &limit, 0);
  return limit.rlim_max;
}

// In as many files as RLIMIT_FSIZE makes necessary, or in none if that is too many.
bool makeReplies(Job &job) {
  Start &start = job.start;
  const size_t total = inPages(start.shared.repliesBytes());
  const size_t mostFiles =
      clamp(raiseLimit(RLIMIT_NOFILE), kOtherDescriptors + 1, kMostFiles) - kOtherDescriptors;
  const size_t bytes = min(total, alignDown(raiseLimit(RLIMIT_FSIZE), os::pageSize()));
  if (bytes * mostFiles < total)
    return share(job, addressOf(start.shared.replies), total, PROT_READ);
  start.fileBytes = bytes;
  return start.forEachFile([&](long file, uintptr_t, size_t) {
    long made = 0;
    return makeFile(job, made) && job.check("close", made == file ? 0 : -EBADF) &&
           job.check("ftruncate", call(SYS_ftruncate, file, bytes));
  });
}

// Nothing that the client does makes them writable: the server has sealed the files, and without
// files the mapping itself is sealed.
bool showReplies(Job &job) {
  const Shared &shared = job.start.shared;
  if (!job.start.forEachFile([&](long file, uintptr_t place, size_t bytes) {
        return share(job, place, bytes, PROT_READ, file);
      }))
    return false;
  keepFromChildren(shared.replies, shared.repliesBytes());
  return job.start.fileBytes != 0 ||
         job.check("RLIMIT_FSIZE is too small, and mseal",
                   call(kMseal, shared.replies, inPages(shared.repliesBytes()), 0));
}

// Returns the pipe that it answers through, or -errno.
long cloneServer(Job &job) {
  Start &start = job.start;
  int ends[2];
  if (const long made = call(SYS_pipe2, ends, 0); !job.check("pipe", made))
    return made;
  start.answer = ends[1];
  // An orphan would come back to such a program as an ordinary child. A sibling sends no signal.
  const int server = os::libc->services.clone(runServer, pointerTo(start.stack + kServerStackBytes),
                                              job.adoptsOrphans ? CLONE_PARENT : 0, &start);
  const long result = server < 0 ? -errno : ends[0];
  job.check("clone", result);
  call(SYS_close, ends[1]);
  return result;
}

bool startServer(Job &job) {
  long pipe = cloneServer(job);
  long privileges = -EPERM;
  // A filter may end a server for giving them up, and RLIMIT_NPROC may then deny it its thread.
  if (!os::failed(pipe) && call(SYS_read, pipe, &privileges, sizeof privileges) <= 0) {
    call(SYS_close, pipe);
    job.start.keepsPrivileges = true;
    pipe = cloneServer(job);
  }
  if (os::failed(pipe))
    return false;
  Answer answer = {-ESRCH, 0, 0};
  call(SYS_read, pipe, &answer, sizeof answer);
  if (os::failed(answer.confinement))
    job.weakness = {"prctl or seccomp", answer.confinement};
  else if (os::failed(answer.randomness))
    job.weakness = {"getrandom", answer.randomness};
  else if (os::failed(privileges))
    job.weakness = {"giving up its privileges", privileges};
  return job.check("its set-up", answer.setUp);
}

void goBetween(void *context) {
  Job &job = *static_cast<Job *>(context);
  const Shared &shared = job.start.shared;
  job.failure = {"its go-between", -ESRCH}; // A seccomp filter may end it at any step.
  raiseLimit(RLIMIT_NPROC);
  if (share(job, addressOf(shared.first), shared.mirrorBytes(), PROT_READ | PROT_WRITE) &&
      share(job, addressOf(shared.second), shared.mirrorBytes(), PROT_READ | PROT_WRITE) &&
      makeReplies(job) && tieLifeline(job) && startServer(job) && showReplies(job))
    job.failure = {};
}

bool adoptsOrphans() {
  int isReaper = 0;
  call(SYS_prctl, PR_GET_CHILD_SUBREAPER, &isReaper);
  return isReaper != 0 || os::processId() == 1;
}

} // namespace

Failure launch(Shared &shared, Failure &weakness) {
  const uintptr_t stack =
      os::mapAligned(kServerStackBytes, os::pageSize(), os::Protection::ReadWrite);
  Failure failure = {"mmap", -ENOMEM};
  if (stack != 0 && reserve(shared.first, shared.mirrorBytes()) &&
      reserve(shared.second, shared.mirrorBytes()) &&
      reserve(shared.replies, shared.repliesBytes())) {
    // An emulator may run the go-between in memory of its own, where it cannot clear this.
    Job job = {{shared, stack, os::processId()}, adoptsOrphans(), {"clone", -ENOSYS}};
    job.check("clone", os::runInChild(goBetween, &job));
    failure = job.failure;
    weakness = job.weakness;
  }
  if (stack != 0)
    os::unmap(stack, kServerStackBytes);
  if (failure.step) {
    hangUp(shared);
    return failure;
  }
  keepFromChildren(shared.first, shared.mirrorBytes());
  keepFromChildren(shared.second, shared.mirrorBytes());
  return {};
}

void hangUp(const Shared &shared) {
  unreserve(shared.first, shared.mirrorBytes());
  unreserve(shared.second, shared.mirrorBytes());
  unreserve(shared.replies, shared.repliesBytes());
}

} // namespace secheap::server
