// Checks make no system call of their own, wherever a call's lists lie and however generous it is.
// UNSUPPORTED: emulator
// RUN: %cc -w %s -o %t && %preload %t right
// Lists in the program's own mappings can be judged only after the call.
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// A static list is judged before it.
// RUN: %aborts %preload %t wrong static > %t.out 2> %t.err && count 0 < %t.out
// RUN: FileCheck %s < %t.err

// CHECK: heap-buffer-overflow in writev

#include "testing.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#define ALLOW(name)                                                                                \
  BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##name, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)

static void confine(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      ALLOW(read),
      ALLOW(readv),
      ALLOW(write),
      ALLOW(writev),
      ALLOW(getcwd),
      ALLOW(getsockname),
      ALLOW(exit_group),
      BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)};
  REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                &(struct sock_fprog){COUNT_OF(rules), rules}) == 0);
}

static struct iovec in_module;

int main(int argc, char **argv) {
  int ends[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0 && chdir("/") == 0);
  struct iovec *mapped =
      mmap(NULL, KIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  void *wild = mmap(NULL, KIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *block = memset(allocate(4), '\n', 4);
  *mapped = in_module = (struct iovec){block, 4 + is_wrong(argv)};
  if (is_wrong(argv))
    return writev(argc > 2 ? STDOUT_FILENO : ends[0], argc > 2 ? &in_module : mapped, 1) < 0;

  confine();
  REQUIRE(writev(ends[0], &in_module, 1) == 4 && writev(ends[0], mapped, 1) == 4);
  REQUIRE(writev(ends[0], wild, 1) == -1 && errno == EFAULT);
  REQUIRE(read(ends[1], block, INT32_MAX) == 4);
  REQUIRE(readv(ends[1], &(struct iovec){block, 9999}, 1) == 4);
  REQUIRE(getcwd(block, 9999) == block && strcmp(block, "/") == 0);
  socklen_t *length = (socklen_t *)mapped;
  *length = 100;
  REQUIRE(getsockname(ends[0], (void *)block, length) == 0 && *(sa_family_t *)block == AF_UNIX);
  _exit(0);
}
