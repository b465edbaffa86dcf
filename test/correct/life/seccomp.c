// The heap makes do with the system calls that a sandbox written for glibc's allocator allows.
// qemu-user has no seccomp.
// UNSUPPORTED: emulator
// RUN: %each_way_in_sandbox
// RUN: %preload SECHEAP_OPTIONS=sweep=1 %t.plain

#include "../Inputs/correct.h"
#include "sandbox.h"

static void enter_sandbox(void) {
  const unsigned allowed[] = {SYS_mmap,    SYS_munmap,    SYS_mremap, SYS_mprotect,
                              SYS_madvise, SYS_brk,       SYS_futex,  SYS_clock_gettime,
                              SYS_write,   SYS_exit_group};
  allow_only(allowed, COUNT_OF(allowed));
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
