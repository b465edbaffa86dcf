// SecHeap's handler of SIGSEGV stays in front of the program's, which gets all other faults, and
// sees no difference.
//
// RUN: %cc -g %s -o %t && %t right signal
// DEFINE: %{log} = %preload SECHEAP_OPTIONS=on_error=log %t
// RUN: %{log} right sigaction 2>&1 | count 0
// RUN: %{log} wrong sigaction 2>&1 | FileCheck %s
// RUN: %{log} wrong signal 2>&1 | FileCheck %s
// RUN: %{log} wrong blocked 2>&1 | FileCheck %s
// RUN: %{log} wrong vfork 2>&1 | FileCheck %s
// RUN: %{log} wrong fork 2>&1 | FileCheck %s
// RUN: %aborts %preload SECHEAP_OPTIONS=explain_faults=1 %t wrong sigaction 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-use-after-free in load
//
// A handler that is good for one signal gets no second.
// RUN: %faults %{log} right once

#include "pages.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

// NOLINTBEGIN(clang-analyzer-*, bugprone-*, cert-*): deliberate mistakes
enum { GUARD_INSTALL = 102 };

static sigjmp_buf recovery;

static void recover(int number) { siglongjmp(recovery, 1); }

static bool faults(const volatile char *address) {
  if (sigsetjmp(recovery, 1) != 0)
    return true;
  (void)*address;
  return false;
}

int main(int argc, char **argv) {
  const char *how = argv[2];
  int status = 0;
  if (strcmp(how, "fork") == 0 && fork() != 0)
    return wait(&status) < 0 || status != 0;

  struct sigaction action = {.sa_handler = recover};
  struct sigaction old;
  action.sa_flags = strcmp(how, "once") == 0 ? SA_RESETHAND : 0;
  if (strcmp(how, "signal") == 0)
    REQUIRE(signal(SIGSEGV, recover) == SIG_DFL);
  else
    REQUIRE(sigaction(SIGSEGV, &action, &old) == 0 && old.sa_handler == SIG_DFL);
  if (strcmp(how, "vfork") == 0 && vfork() == 0) {
    signal(SIGSEGV, SIG_DFL);
    _exit(0);
  }
  REQUIRE(sigaction(SIGSEGV, NULL, &old) == 0 && old.sa_handler == recover);

  char *own = valloc(page_size());
  REQUIRE(mprotect(own, page_size(), PROT_NONE) == 0);
  REQUIRE(faults(OPAQUE((char *)NULL)) && faults(own));

  // To the kernel, a fault on a guard marker is one on an unmapped page, as beside the heap.
  char *near = (char *)((uintptr_t)allocate(MIB) / page_size() * page_size()) - MIB / 2;
  near = mmap(near, page_size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (madvise(near, page_size(), GUARD_INSTALL) == 0 && !is_readable((uintptr_t)near))
    REQUIRE(faults(near));

  sigset_t all;
  sigfillset(&all);
  if (strcmp(how, "blocked") == 0)
    REQUIRE(pthread_sigmask(SIG_SETMASK, &all, NULL) == 0);
  char *large = allocate(MIB);
  if (is_wrong(argv))
    free(OPAQUE(large));
  REQUIRE(!faults(large));
}
// NOLINTEND(clang-analyzer-*, bugprone-*, cert-*)
