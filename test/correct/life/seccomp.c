// The heap makes do with the system calls that a sandbox written for glibc's allocator allows.
// qemu-user has no seccomp.
// UNSUPPORTED: emulator
// RUN: %each_way_in_sandbox
// RUN: %preload SECHEAP_OPTIONS=sweep=1 %t.plain

#include "../Inputs/correct.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static void enter_sandbox(void) {
  const unsigned allowed[] = {SYS_mmap,    SYS_munmap,    SYS_mremap, SYS_mprotect,
                              SYS_madvise, SYS_brk,       SYS_futex,  SYS_clock_gettime,
                              SYS_write,   SYS_exit_group};
  enum { COUNT = COUNT_OF(allowed) };
  struct sock_filter filter[COUNT + 3] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr))};
  for (unsigned i = 0; i < COUNT; i++)
    filter[1 + i] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, allowed[i], COUNT - i, 0);
  filter[COUNT + 1] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS);
  filter[COUNT + 2] = (struct sock_filter)BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  // An emulator has no filters, and says EINVAL.
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT + 3, filter}) ==
              0 ||
          errno == EINVAL);
}

static void work_in_sandbox(void) {
  enter_sandbox();
  for (size_t size = 24; size < 4 * MIB; size *= 8) {
    free_chain(filled_chain(size, 8 * MIB));
    check_and_free(realloc(filled(size, 1), size * 4), 1, size);
  }
  malloc_trim(0);
}

int main(void) {
  in_child(work_in_sandbox);
  work_in_sandbox();
}
