// A helper process attaches to each thread as a debugger would. That works whatever signals a
// thread blocks, and the kernel resumes its system call afterwards.
#include "os/child.h"
#include "os/pause.h"
#include "os/process.h"
#include "os/syscall.h"

#include <elf.h>
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>

namespace secheap::os::pausing {
namespace {

enum Stage : uint8_t { kListed, kSeized, kStopped };

struct Job {
  Pause &pause;
  int process;
  int caller;
  Outcome outcome;
};

#if defined(__x86_64__)
constexpr int kVectorSets[] = {NT_X86_XSTATE, NT_PRFPREG};
uintptr_t stackOf(const user_regs_struct &registers) { return registers.rsp; }

// The kernel ends a few calls with EINTR after any stop. Those with no time limit can start again.
void resumeEndlessWait(int thread, user_regs_struct &registers) {
  constexpr long kRestartUnlessHandled = -514;
  const auto number = static_cast<long>(registers.orig_rax);
  const bool isEndless = ((number == SYS_epoll_wait || number == SYS_epoll_pwait) &&
                          static_cast<int>(registers.r10) < 0) ||
                         (number == SYS_rt_sigtimedwait && registers.rdx == 0) ||
                         number == SYS_semop || (number == SYS_semtimedop && registers.r10 == 0);
  if (!isEndless || static_cast<long>(registers.rax) != -EINTR)
    return;
  registers.rax = kRestartUnlessHandled;
  call(SYS_ptrace, PTRACE_SETREGS, thread, 0, &registers);
}
#else
constexpr int kVectorSets[] = {NT_PRFPREG};
uintptr_t stackOf(const user_regs_struct &registers) { return registers.sp; }
void resumeEndlessWait(int, user_regs_struct &) {} // The call's first argument is gone.
#endif

bool showRegisters(Pause &pause, const PausedThread &thread, int set) {
  iovec copy = {pause.scratch, 16 * kKiB};
  if (failed(call(SYS_ptrace, PTRACE_GETREGSET, thread.id, set, &copy)))
    return false;
  pause.seeRegisters(pause, {addressOf(pause.scratch), addressOf(pause.scratch) + copy.iov_len});
  return true;
}

bool inspect(Pause &pause, PausedThread &thread, int status) {
  thread.stage.store(kStopped);
  // It was about to take this signal, and must get it afterwards.
  thread.signal = status >> 16 == 0 ? WSTOPSIG(status) : 0;
  if (!showRegisters(pause, thread, NT_PRSTATUS))
    return false;
  auto &registers = *reinterpret_cast<user_regs_struct *>(pause.scratch);
  thread.stackPointer = stackOf(registers);
  resumeEndlessWait(thread.id, registers);
  for (const int set : kVectorSets)
    if (showRegisters(pause, thread, set))
      return true;
  return false;
}

bool awaitStop(Job &job, PausedThread &thread) {
  constexpr unsigned kYields = 64;
  const timespec nap = {0, 50'000};
  for (unsigned round = 0; round < kYields + kPatienceMilliseconds * 10; round++) {
    int status = 0;
    const long changed = call(SYS_wait4, thread.id, &status, __WALL | WNOHANG, 0);
    if (changed > 0 && WIFSTOPPED(status))
      return inspect(job.pause, thread, status);
    // The end of the first thread is not told while others live.
    if (changed != 0 || (round % kYields == kYields - 1 && needsNoPause(job.process, thread.id)))
      return true;
    call(round < kYields ? SYS_sched_yield : SYS_nanosleep, &nap, 0);
  }
  return false;
}

// A thread may start another before it stops, so this goes on until the list stays the same.
Outcome stopAll(Job &job) {
  Pause &pause = job.pause;
  for (size_t first = 0;; first = pause.count) {
    if (!listThreads(pause, job.process, job.caller))
      return Outcome::Failed;
    if (first == pause.count)
      return Outcome::Done;
    bool isRefused = false;
    for (size_t index = first; index < pause.count && !isRefused; index++) {
      PausedThread &thread = pause.threads[index];
      if (failed(call(SYS_ptrace, PTRACE_SEIZE, thread.id, 0, 0))) {
        isRefused = !needsNoPause(job.process, thread.id);
        continue;
      }
      thread.stage.store(kSeized);
      call(SYS_ptrace, PTRACE_INTERRUPT, thread.id, 0, 0);
    }
    bool allStopped = true;
    for (size_t index = first; index < pause.count; index++)
      if (pause.threads[index].stage.load() == kSeized)
        allStopped = awaitStop(job, pause.threads[index]) && allStopped;
    if (isRefused || !allStopped)
      return isRefused ? Outcome::NotAllowed : Outcome::Failed;
  }
}

// Its end lets go of any thread that has not stopped.
void help(void *context) {
  Job &job = *static_cast<Job *>(context);
  job.outcome = stopAll(job);
  if (job.outcome == Outcome::Done && !job.pause.work(job.pause))
    job.outcome = Outcome::Failed;
  for (size_t index = 0; index < job.pause.count; index++)
    if (const PausedThread &thread = job.pause.threads[index]; thread.stage.load() == kStopped)
      call(SYS_ptrace, PTRACE_DETACH, thread.id, 0, thread.signal);
}

} // namespace

Outcome byTracing(Pause &pause) {
  Job job = {pause, processId(), static_cast<int>(call(SYS_gettid)), Outcome::NotAllowed};
  runInChild(help, &job);
  return job.outcome;
}

} // namespace secheap::os::pausing
