#include "os/pause.h"

#include "os/child.h"
#include "os/file.h"
#include "os/process.h"
#include "os/resume.h"
#include "os/sandbox.h"
#include "os/threads.h"

#include <dirent.h>
#include <elf.h>
#include <linux/kcmp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>

namespace secheap::os {
namespace {

// A thread that takes longer to stop is given up on.
constexpr unsigned kPatienceMilliseconds = 1000;

struct Job {
  Pause &pause;
  int process;
  int caller;
  Paused outcome;
  bool namesTracer;
  Parent parent;
};

#if defined(__x86_64__)
constexpr int kVectorSets[] = {NT_X86_XSTATE, NT_PRFPREG};
uintptr_t stackOf(const user_regs_struct &registers) { return registers.rsp; }
#else
constexpr int kVectorSets[] = {NT_PRFPREG};
uintptr_t stackOf(const user_regs_struct &registers) { return registers.sp; }
#endif

// Adds the threads that are not on the list yet, but for the caller. False if it cannot.
bool listThreads(const Job &job) {
  Pause &pause = job.pause;
  FixedText<32> path;
  const File folder(path.add("/proc/").decimal(job.process).add("/task").terminated());
  const size_t known = pause.count;
  size_t next = 0;        // The kernel keeps their order, so a search seldom goes further.
  bool hasCaller = false; // If not, this is the /proc of another namespace.
  alignas(dirent64) char entries[4096];
  long bytes = 0;
  while ((bytes = folder.readEntries(entries, sizeof entries)) > 0) {
    for (long at = 0; at < bytes; at += reinterpret_cast<dirent64 *>(entries + at)->d_reclen) {
      int id = 0;
      for (const char *digit = entries + at + offsetof(dirent64, d_name); *digit >= '0'; digit++)
        id = id * 10 + (*digit - '0');
      hasCaller |= id == job.caller;
      bool isNew = id != 0 && id != job.caller;
      for (size_t left = known; isNew && left != 0; left--)
        isNew = pause.threads[next++ % known].id != id;
      if (isNew && pause.count == kMostPausedThreads)
        return false;
      if (isNew)
        pause.threads[pause.count++] = {id, PausedThread::Listed, 0, 0};
    }
  }
  return bytes == 0 && hasCaller;
}

// It has ended, or is one of the kernel's own, which never run the program's code.
bool needsNoPause(int process, int thread) {
  FixedText<48> path;
  path.add("/proc/").decimal(process).add("/task/").decimal(thread).add("/stat");
  char text[64];
  const long bytes = File(path.terminated()).read(text, sizeof text);
  if (bytes <= 0)
    return failed(call(SYS_tgkill, process, thread, 0));
  Text rest = Text(text, bytes);
  if (rest.from(rest.find('(')).startsWith("(iou-"))
    return true;
  while (rest.find(')') < rest.size)
    rest = rest.from(rest.find(')') + 1);
  return rest.startsWith(" Z") || rest.startsWith(" X");
}

bool showRegisters(Pause &pause, const PausedThread &thread, int set) {
  iovec copy = {pause.registers, sizeof pause.registers};
  if (failed(call(SYS_ptrace, PTRACE_GETREGSET, thread.id, set, &copy)))
    return false;
  pause.seeRegisters({addressOf(pause.registers), addressOf(pause.registers) + copy.iov_len});
  return true;
}

bool inspect(Job &job, PausedThread &thread, int status) {
  Pause &pause = job.pause;
  thread.stage = PausedThread::Stopped;
  thread.signal = status >> 16 == 0 ? WSTOPSIG(status) : 0;
  if (!showRegisters(pause, thread, NT_PRSTATUS))
    return false;
  auto &registers = *reinterpret_cast<user_regs_struct *>(pause.registers);
  resumeInterruptedCall(thread.id, registers, job.parent);
  thread.stackPointer = stackOf(registers);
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
      return inspect(job, thread, status);
    // The end of the first thread is not told while others live.
    if (changed != 0 || (round % kYields == kYields - 1 && needsNoPause(job.process, thread.id)))
      return true;
    call(round < kYields ? SYS_sched_yield : SYS_nanosleep, &nap, 0);
  }
  return false;
}

// A thread may start another before it stops, so this goes on until the list stays the same.
Paused stopAll(Job &job) {
  Pause &pause = job.pause;
  for (size_t first = pause.count = 0;; first = pause.count) {
    if (!listThreads(job))
      return Paused::Failed;
    if (first == pause.count)
      return Paused::Done;
    bool isRefused = false;
    for (size_t index = first; index < pause.count && !isRefused; index++) {
      PausedThread &thread = pause.threads[index];
      if (failed(call(SYS_ptrace, PTRACE_SEIZE, thread.id, 0, 0))) {
        isRefused = !needsNoPause(job.process, thread.id);
        continue;
      }
      thread.stage = PausedThread::Seized;
      call(SYS_ptrace, PTRACE_INTERRUPT, thread.id, 0, 0);
    }
    bool allStopped = true;
    for (size_t index = first; index < pause.count; index++)
      if (pause.threads[index].stage == PausedThread::Seized)
        allStopped = awaitStop(job, pause.threads[index]) && allStopped;
    if (isRefused || !allStopped)
      return isRefused ? Paused::Refused : Paused::Failed;
  }
}

// Its end lets go of any thread that has not stopped.
void help(void *context) {
  Job &job = *static_cast<Job *>(context);
  if (job.namesTracer)
    job.parent.ask([](int helper) { call(SYS_prctl, PR_SET_PTRACER, helper); });
  job.outcome = stopAll(job);
  if (job.outcome == Paused::Done && !job.pause.work(job.pause))
    job.outcome = Paused::Failed;
  for (size_t index = 0; index < job.pause.count; index++)
    if (const PausedThread &thread = job.pause.threads[index]; thread.stage == thread.Stopped)
      call(SYS_ptrace, PTRACE_DETACH, thread.id, 0, thread.signal);
}

} // namespace

Paused runPaused(Pause &pause) {
  pause.count = 0;
  pause.isInHelper = !isAlone();
  if (!pause.isInHelper)
    return pause.work(pause) ? Paused::Done : Paused::Failed;
  if (!mayHaveChildren() ||
      !maySurvive({SYS_getpid, SYS_getppid, SYS_kcmp, SYS_getdents64, SYS_ptrace, SYS_prctl,
                   SYS_tgkill, SYS_sched_yield, SYS_nanosleep, SYS_fcntl, SYS_fstat, SYS_getsockopt,
                   SYS_clock_gettime, SYS_ppoll}))
    return Paused::Refused;
  // A child of vfork shares its memory with threads that are not its own.
  if (call(SYS_kcmp, processId(), call(SYS_getppid), KCMP_VM, 0, 0) == 0)
    return Paused::Failed;
  Job job = {pause, processId(), static_cast<int>(call(SYS_gettid)), Paused::Refused, false, {}};
  job.parent.runHelper(help, &job);
  // Under Yama a process must name its tracer. It has only one such name, which the program may be
  // using, so this comes second.
  job.namesTracer = job.outcome == Paused::Refused;
  if (job.namesTracer)
    job.parent.runHelper(help, &job);
  return job.outcome;
}

} // namespace secheap::os
