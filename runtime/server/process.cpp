#include "server/process.h"

#include "os/confine.h"
#include "os/futex.h"
#include "os/libc.h"
#include "os/privileges.h"
#include "os/process.h"
#include "os/syscall.h"
#include "server/service.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>

namespace secheap::server {
namespace {

using os::call;

constexpr int kSealFutureWrite = 0x10; // Linux 5.1; older headers lack the name.
constexpr size_t kWatcherStackBytes = 16 * kKiB;
// The last two serve only to tell the client that a filter works, and to tighten it then.
constexpr long kCalls[] = {SYS_sched_yield,     SYS_futex,      SYS_mmap,      SYS_munmap,
                           SYS_flock,           SYS_exit_group, SYS_nanosleep, SYS_fcntl,
                           SYS_restart_syscall, SYS_write,      SYS_seccomp};
constexpr size_t kCallCount = sizeof kCalls / sizeof *kCalls;

[[noreturn]] void end() {
  call(SYS_exit_group, 0);
  __builtin_trap();
}

uintptr_t cursor;
size_t left;

void *allocate(size_t bytes) {
  bytes = alignUp(bytes, 64);
  if (bytes > left) {
    left = alignUp(max(bytes, 2 * kMiB), os::pageSize());
    cursor = os::mapAligned(left, os::pageSize(), os::Protection::ReadWrite);
  }
  if (cursor == 0)
    return nullptr;
  cursor += bytes;
  left -= bytes;
  return pointerTo(cursor - bytes);
}

// Ends the server once the client's memory is gone.
class Watcher {
public:
  explicit Watcher(const Start &from) : stack(from.stack + kWatcherStackBytes) {
    FixedText<32> path;
    path.add("/proc/self/fd/").decimal(from.lifeline);
    const long other = call(SYS_openat, AT_FDCWD, path.terminated(), O_RDONLY);
    canWait = !os::failed(other);
    file = canWait ? other : from.lifeline;
    if (canWait)
      call(SYS_close, from.lifeline);
  }

  // Returns once the thread has left libc's code.
  long start() {
    constexpr int kThread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD;
    if (os::libc->services.clone(run, pointerTo(stack), kThread, this) < 0)
      return -errno;
    while (isRunning.acquire() == 0)
      os::waitWhile(isRunning, 0, os::Sharing::Threads);
    return 0;
  }

private:
  static int run(void *context) {
    Watcher &self = *static_cast<Watcher *>(context);
    self.isRunning.release(1);
    os::wake(self.isRunning, os::Sharing::Threads);
    // Without /proc there is no second handle to wait with. But a file cannot be sealed while it is
    // mapped.
    const timespec pause = {0, 250'000'000};
    while (os::failed(self.canWait ? call(SYS_flock, self.file, LOCK_EX)
                                   : call(SYS_fcntl, self.file, F_ADD_SEALS, F_SEAL_WRITE)))
      call(SYS_nanosleep, &pause, 0);
    end();
  }

  uintptr_t stack;
  long file;
  bool canWait;
  Atomic<uint32_t> isRunning = {};
};

// Maps the replies, and leaves the client no way to write their files.
long ownReplies(const Start &start) {
  constexpr int kWritable = PROT_READ | PROT_WRITE;
  if (start.fileBytes == 0)
    return call(SYS_mprotect, start.shared.replies, start.shared.repliesBytes(), kWritable);
  long result = 0;
  start.forEachFile([&](long file, uintptr_t place, size_t bytes) {
    result = call(SYS_mmap, place, bytes, kWritable, MAP_SHARED | MAP_FIXED, file, 0);
    if (!os::failed(result))
      result = call(SYS_fcntl, file, F_ADD_SEALS,
                    kSealFutureWrite | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
    return !os::failed(result);
  });
  return result;
}

// The kernel takes the word for a lock that this thread holds, and marks it when the thread dies.
long announceLife(Atomic<uint32_t> &life) {
  static robust_list_head head;
  static robust_list entry;
  entry.next = &head.list;
  head.list.next = &entry;
  head.futex_offset = static_cast<long>(addressOf(&life) - addressOf(&entry));
  life.store(os::processId());
  return call(SYS_set_robust_list, &head, sizeof head);
}

// Waking the server costs a busy client a tenth of its time, so the server stays awake for about
// 0.1 ms, and gives way to any other work meanwhile. Each time that this is in vain, it sleeps
// twice as often before it tries again.
class Lingering {
public:
  bool meetsMessage(const Service &service) {
    if (sleepsLeft != 0) {
      sleepsLeft--;
      return false;
    }
    for (unsigned look = 0; look < kLooks; look++) {
      for (unsigned round = 0; round < kRoundsBetweenLooks; round++)
        os::relax();
      call(SYS_sched_yield);
      if (service.hasMessages()) {
        penalty /= 2;
        return true;
      }
    }
    sleepsLeft = penalty = min(2 * penalty + 1, kMostPenalty);
    return false;
  }

private:
  static constexpr unsigned kLooks = 64;
  static constexpr unsigned kRoundsBetweenLooks = 64;
  static constexpr unsigned kMostPenalty = 255;

  unsigned penalty = 0;
  unsigned sleepsLeft = 0;
};

[[noreturn]] void serve(const Shared &shared, const ChaChaKey &seed) {
  left = 0; // The client could write this, until the fork.
  Service *service = Service::create(shared, allocate, seed);
  Atomic<uint32_t> &sleeps = shared.first->serverSleeps;
  Lingering lingering;
  while (service && !service->hasEnded()) {
    if (service->step() || (shared.hasSpareProcessor() && lingering.meetsMessage(*service)))
      continue;
    sleeps.store(1);
    __atomic_thread_fence(__ATOMIC_SEQ_CST); // Pairs with the client's, after it publishes.
    if (!service->hasMessages())
      os::waitWhile(sleeps, 1, os::Sharing::Processes);
    sleeps.store(0);
  }
  end();
}

} // namespace

int runServer(void *context) {
  const Start start = *static_cast<Start *>(context);
  const Shared &shared = start.shared;
  long detached = os::detach();
  ChaChaKey seed;
  const long randomness = os::takeFreshSeed(seed);
  Watcher watcher(start);

  // Each thread has its own ids, so the watcher comes after this.
  const long privileges = start.keepsPrivileges ? 0 : os::giveUpPrivileges();
  // A change of ids has put the system's default back.
  detached = min(detached, call(SYS_prctl, PR_SET_DUMPABLE, 0));
  long result = watcher.start();
  if (!start.keepsPrivileges) {
    if (os::failed(result))
      end();
    call(SYS_write, start.answer, &privileges, sizeof privileges);
  }

  FixedText<32> name;
  call(SYS_prctl, PR_SET_NAME, name.add(kNamePrefix).decimal(start.client).terminated());
  if (!os::failed(result))
    result = ownReplies(start);
  if (!os::failed(result))
    result = announceLife(shared.replies->life);
  const Answer answer = {result, min(detached, os::allowOnly(kCalls, kCallCount)), randomness};
  call(SYS_write, start.answer, &answer, sizeof answer);
  if (os::failed(result))
    end();

  const auto at = [](const void *place, size_t bytes) {
    return Range{addressOf(place), addressOf(place) + bytes};
  };
  Range kept[] = {at(pointerTo(start.stack), kServerStackBytes),
                  at(shared.first, shared.mirrorBytes()),
                  at(shared.second, shared.mirrorBytes()),
                  at(shared.replies, shared.repliesBytes()),
                  {}};
  os::keepOnly(kept, sizeof kept / sizeof *kept);
  os::allowOnly(kCalls, kCallCount - 2);
  serve(shared, seed);
}

} // namespace secheap::server
