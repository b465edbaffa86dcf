// Transparent huge pages set to "always" add less than half to a small heap. To stand in for that
// setting, a child traps its own anonymous mmap calls and repeats each with MADV_HUGEPAGE.
// REQUIRES: x86_64, huge-pages-on-request
// RUN: %cc %s -o %t && %preload %t && %preload SECHEAP_OPTIONS=profile=fast %t

#include "blocks.h"
#include "children.h"
#include "footprint.h"
#include "sandbox.h"

#include <signal.h>

static size_t *anonymous_kib; // Shared with the children.

static void map_and_advise(int number, siginfo_t *info, void *context) {
  greg_t *saved = ((ucontext_t *)context)->uc_mcontext.gregs;
  // The kernel ignores the descriptor, and the filter traps only -1.
  const long start =
      syscall(SYS_mmap, saved[REG_RDI], saved[REG_RSI], saved[REG_RDX], saved[REG_R10], -2L, 0L);
  saved[REG_RAX] = start == -1 ? -errno : start;
  if (start != -1)
    syscall(SYS_madvise, start, saved[REG_RSI], MADV_HUGEPAGE);
}

static void build_heap(void) {
  for (size_t size = 16; size < 70000; size += size / 4)
    for (int copy = 0; copy < 10; copy++)
      filled(size, 1);
  *anonymous_kib = proc_number("/proc/self/smaps_rollup", "Anonymous:");
}

static void build_heap_with_huge_pages(void) {
  const struct sigaction action = {.sa_sigaction = map_and_advise, .sa_flags = SA_SIGINFO};
  struct sock_filter rules[] = {
      LOAD_CALL,
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_mmap, 0, 3),
      LOAD_ARGUMENT(4),
      BPF_JUMP(BPF_JMP | BPF_JEQ, UINT32_MAX, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  };
  REQUIRE(sigaction(SIGSYS, &action, NULL) == 0);
  install_filter(rules, COUNT_OF(rules));
  build_heap();
}

int main(void) {
  anonymous_kib = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(anonymous_kib != MAP_FAILED);
  in_child(build_heap);
  const size_t without = *anonymous_kib;
  in_child(build_heap_with_huge_pages);
  REQUIRE_AT_MOST(*anonymous_kib, without * 3 / 2);
}
