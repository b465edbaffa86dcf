#include "report/turn.h"

#include "base/atomic.h"
#include "os/process.h"
#include "os/syscall.h"
#include "report/ending.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>

namespace secheap::report {
namespace {

// The id of the process whose thread has the turn, or 0. A child that finds another id here was
// forked during a report, and takes over. Taking it acquires the buffers; leaving releases them.
Atomic<int> holder;
SECHEAP_THREAD_LOCAL bool hasTurn;
bool isLastTurn;

using os::bitOf;

// What a failed write sends to its thread. A broken log must not end the program.
constexpr uint64_t kWriteSignals = bitOf(SIGPIPE) | bitOf(SIGXFSZ);

bool lock() {
  // The holder may need a lock that this thread has, such as the loader's.
  const timespec patience = {30, 0};
  const int self = os::processId();
  for (;;) {
    const int seen = holder.load();
    if (seen != self && holder.compareAndSwap(seen, self))
      return true;
    if (os::call(SYS_futex, &holder, FUTEX_WAIT_PRIVATE, self, &patience) == -ETIMEDOUT)
      return false;
  }
}

uint64_t pendingSignals() {
  uint64_t pending = 0;
  os::call(SYS_rt_sigpending, &pending, sizeof pending);
  return pending;
}

} // namespace

Turn::Turn() : nested(hasTurn), savedErrno(errno) {
  if (nested)
    return;
  // A sandbox answers forbidden system calls in its handler of SIGSYS.
  const uint64_t blocked = ~bitOf(SIGSYS);
  os::call(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &savedMask, sizeof blocked);
  hasTurn = locked = lock();
  if (locked)
    isLastTurn = false;
  pendingBefore = pendingSignals();
}

timespec Turn::lastPatience;

void Turn::beginEnding() {
  if (!locked)
    return;
  isLastTurn = true;
  lastPatience = {2, 0};
  halt.begin();
}

bool Turn::isEnding() { return isLastTurn; }

void Turn::leave() {
  halt.end();
  if (locked) {
    hasTurn = locked = false;
    holder.release(0);
    os::call(SYS_futex, &holder, FUTEX_WAKE_PRIVATE, INT_MAX);
  }
  if (!nested) {
    const timespec now = {};
    if (const uint64_t ours = pendingSignals() & kWriteSignals & ~pendingBefore)
      os::call(SYS_rt_sigtimedwait, &ours, 0, &now, sizeof ours);
    os::call(SYS_rt_sigprocmask, SIG_SETMASK, &savedMask, 0, sizeof savedMask);
  }
  errno = savedErrno;
}

bool Turn::isThisThreads() { return hasTurn; }

void Turn::abortProcess() {
  hasTurn = false; // After vfork this is the parent's variable too.
  // Crash reporters and fuzzers need their handlers, which may never come back here.
  struct sigaction action = {};
  sigaction(SIGABRT, nullptr, &action);
  if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
    leave();
  abortForError();
}

} // namespace secheap::report
