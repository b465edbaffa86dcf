// Processes and signals: each argument of the rows in process.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <execinfo.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/mman.h>
#if __has_include(<sys/pidfd.h>)
#include <sys/pidfd.h>
#endif
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/times.h>

int capget(void *, void *);
int capset(void *, const void *);

static posix_spawn_file_actions_t actions;
static posix_spawnattr_t spawning;
static sigset_t pending;
static void *page;

static void ignore(int number) {}

// A pending signal lets the calls that wait for one return.
static void prepare(void) {
  page = mmap(NULL, 3 * page_size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGUSR1, ignore);
  sigaddset(&pending, SIGUSR1);
  REQUIRE(sigprocmask(SIG_BLOCK, &pending, NULL) == 0 && raise(SIGUSR1) == 0);
}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(execv, TEXT(MISSING), LIST)
CALL(execvp, TEXT(MISSING), LIST)
CALL(execve, TEXT(MISSING), LIST, LIST)
CALL(execvpe, TEXT(MISSING), LIST, LIST)
CALL(fexecve, -1, LIST, LIST)
#if __GLIBC_PREREQ(2, 34)
CALL(execveat, AT_FDCWD, TEXT(MISSING), LIST, LIST, 0)
#endif
CALL(posix_spawn, ROOM(sizeof(int)), TEXT(MISSING), COPY(&actions, sizeof actions),
     COPY(&spawning, sizeof spawning), LIST, LIST)
CALL(posix_spawnp, ROOM(sizeof(int)), TEXT(MISSING), COPY(&actions, sizeof actions),
     COPY(&spawning, sizeof spawning), LIST, LIST)
#if __GLIBC_PREREQ(2, 39)
CALL(pidfd_spawn, ROOM(sizeof(int)), TEXT(MISSING), NULL, NULL, LIST, LIST)
CALL(pidfd_spawnp, ROOM(sizeof(int)), TEXT(MISSING), NULL, NULL, LIST, LIST)
#endif
CALL(system, TEXT(":"))

CALL(posix_spawnattr_init, ROOM(sizeof(posix_spawnattr_t)))
CALL(posix_spawnattr_getsigdefault, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(sigset_t)))
CALL(posix_spawnattr_getsigmask, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(sigset_t)))
CALL(posix_spawnattr_setsigdefault, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(sigset_t)))
CALL(posix_spawnattr_setsigmask, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(sigset_t)))
CALL(posix_spawnattr_getflags, ROOM(sizeof(posix_spawnattr_t)), ROOM(2))
CALL(posix_spawnattr_getpgroup, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(int)))
CALL(posix_spawnattr_getschedpolicy, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(int)))
CALL(posix_spawnattr_getschedparam, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(int)))
CALL(posix_spawnattr_setflags, ROOM(sizeof(posix_spawnattr_t)), 0)
CALL(posix_spawnattr_setpgroup, ROOM(sizeof(posix_spawnattr_t)), 0)
CALL(posix_spawnattr_setschedpolicy, ROOM(sizeof(posix_spawnattr_t)), 0)
CALL(posix_spawnattr_setschedparam, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(int)))
#if __GLIBC_PREREQ(2, 39)
CALL(posix_spawnattr_getcgroup_np, ROOM(sizeof(posix_spawnattr_t)), ROOM(sizeof(int)))
CALL(posix_spawnattr_setcgroup_np, ROOM(sizeof(posix_spawnattr_t)), 0)
#endif
CALL(posix_spawn_file_actions_init, ROOM(sizeof(posix_spawn_file_actions_t)))
CALL(posix_spawn_file_actions_destroy, ROOM(sizeof(posix_spawn_file_actions_t)))
CALL(posix_spawn_file_actions_addopen, ROOM(sizeof(posix_spawn_file_actions_t)), 0, TEXT(MISSING),
     O_RDONLY, 0)
CALL(posix_spawn_file_actions_adddup2, ROOM(sizeof(posix_spawn_file_actions_t)), 0, 1)
#if __GLIBC_PREREQ(2, 29)
CALL(posix_spawn_file_actions_addchdir_np, ROOM(sizeof(posix_spawn_file_actions_t)), TEXT(MISSING))
#endif
CALL(posix_spawn_file_actions_addclose, ROOM(sizeof(posix_spawn_file_actions_t)), 0)
#if __GLIBC_PREREQ(2, 29)
CALL(posix_spawn_file_actions_addfchdir_np, ROOM(sizeof(posix_spawn_file_actions_t)), 0)
#endif
#if __GLIBC_PREREQ(2, 34)
CALL(posix_spawn_file_actions_addclosefrom_np, ROOM(sizeof(posix_spawn_file_actions_t)), 0)
#endif
#if __GLIBC_PREREQ(2, 35)
CALL(posix_spawn_file_actions_addtcsetpgrp_np, ROOM(sizeof(posix_spawn_file_actions_t)), 0)
#endif

CALL(wait, ROOM(sizeof(int)))
CALL(waitpid, -1, ROOM(sizeof(int)), WNOHANG)
CALL(wait3, ROOM(sizeof(int)), WNOHANG, ROOM(sizeof(struct rusage)))
CALL(wait4, -1, ROOM(sizeof(int)), WNOHANG, ROOM(sizeof(struct rusage)))
CALL(waitid, P_ALL, 0, ROOM(END_OF(siginfo_t, si_status)), WEXITED | WNOHANG)

CALL(getrusage, RUSAGE_SELF, ROOM(sizeof(struct rusage)))
CALL(getrlimit, RLIMIT_CORE, ROOM(sizeof(struct rlimit)))
CALL(getrlimit64, RLIMIT_CORE, ROOM(sizeof(struct rlimit)))
CALL(setrlimit, RLIMIT_CORE, ROOM(sizeof(struct rlimit)))
CALL(setrlimit64, RLIMIT_CORE, ROOM(sizeof(struct rlimit)))
CALL(prlimit, 0, RLIMIT_CORE, ROOM(sizeof(struct rlimit)), ROOM(sizeof(struct rlimit)))
CALL(prlimit64, 0, RLIMIT_CORE, ROOM(sizeof(struct rlimit)), ROOM(sizeof(struct rlimit)))
CALL(times, ROOM(sizeof(struct tms)))
CALL(getresuid, ROOM(sizeof(int)), ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(getresgid, ROOM(sizeof(int)), ROOM(sizeof(int)), ROOM(sizeof(int)))
CALL(capget, ROOM(8), ROOM(12))
CALL(capset, ROOM(8), ROOM(12))
CALL(prctl, PR_GET_NAME, ROOM(16), 0, 0, 0)
CALL(prctl, PR_SET_NAME, TEXT("name"))
CALL(prctl, PR_SET_NAME, COPY("fifteen letters", 15))
CALL(prctl, PR_GET_PDEATHSIG, ROOM(sizeof(int)))
CALL(mincore, page, 3 * page_size() - 1, ROOM(3))
CALL(backtrace, ROOM(2 * sizeof(void *)), 2)

CALL(sched_setparam, 0, ROOM(sizeof(int)))
CALL(sched_getparam, 0, ROOM(sizeof(int)))
CALL(sched_setscheduler, 0, SCHED_OTHER, ROOM(sizeof(int)))
CALL(sched_rr_get_interval, 0, ROOM(sizeof(struct timespec)))
CALL(sched_getaffinity, 0, 128, ROOM(128))
CALL(sched_setaffinity, 0, 128, ROOM(8))
#if __GLIBC_PREREQ(2, 41)
CALL(sched_getattr, 0, ROOM(48), 48, 0)
CALL(sched_setattr, -1, ROOM(48), 0)
#endif
CALL(__sched_cpucount, 128, ROOM(128))
#if __GLIBC_PREREQ(2, 29)
CALL(getcpu, ROOM(sizeof(int)), ROOM(sizeof(int)))
#endif

CALL(sigemptyset, ROOM((NSIG - 1) / 8))
CALL(sigfillset, ROOM((NSIG - 1) / 8))
CALL(sigaddset, ROOM((NSIG - 1) / 8), SIGUSR1)
CALL(sigdelset, ROOM((NSIG - 1) / 8), SIGUSR1)
CALL(sigismember, ROOM((NSIG - 1) / 8), SIGUSR1)
CALL(sigisemptyset, ROOM((NSIG - 1) / 8))
CALL(sigsuspend, ROOM((NSIG - 1) / 8))
CALL(sigandset, ROOM((NSIG - 1) / 8), ROOM((NSIG - 1) / 8), ROOM((NSIG - 1) / 8))
CALL(sigorset, ROOM((NSIG - 1) / 8), ROOM((NSIG - 1) / 8), ROOM((NSIG - 1) / 8))
CALL(sigprocmask, SIG_BLOCK, ROOM((NSIG - 1) / 8), ROOM((NSIG - 1) / 8))
CALL(pthread_sigmask, SIG_BLOCK, ROOM((NSIG - 1) / 8), ROOM((NSIG - 1) / 8))
CALL(sigpending, ROOM((NSIG - 1) / 8))
CALL(sigaction, SIGUSR2, ROOM(END_OF(struct sigaction, sa_flags)), ROOM(sizeof(struct sigaction)))
CALL(sigwait, COPY(&pending, (NSIG - 1) / 8), ROOM(sizeof(int)))
CALL(sigwaitinfo, COPY(&pending, (NSIG - 1) / 8), ROOM(sizeof(siginfo_t)))
CALL(sigtimedwait, COPY(&pending, (NSIG - 1) / 8), ROOM(sizeof(siginfo_t)),
     ROOM(sizeof(struct timespec)))
CALL(signalfd, -1, ROOM((NSIG - 1) / 8), 0)
CALL(sigaltstack, COPY(&(stack_t){.ss_sp = ROOM(65536), .ss_size = 65536}, sizeof(stack_t)),
     ROOM(sizeof(stack_t)))
#if __GLIBC_PREREQ(2, 36)
CALL(pidfd_send_signal, -1, 0, ROOM(48), 0)
#endif
CALL(psignal, SIGUSR1, TEXT("text"))
CALL(psiginfo, ROOM(END_OF(siginfo_t, si_code)), TEXT("text"))
// NOLINTEND(bugprone-*)
