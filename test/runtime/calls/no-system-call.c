// Checks make no system call of their own, wherever a call's lists lie and however generous it is.
// UNSUPPORTED: emulator
// RUN: %cc -w %s -o %t && %preload %t right
// Lists in the program's own mappings can be judged only after the call.
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// A static list is judged before it.
// RUN: %aborts %preload %t wrong static > %t.out 2> %t.err && count 0 < %t.out
// RUN: FileCheck %s < %t.err

// CHECK: heap-buffer-overflow in writev

#include "sandbox.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>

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

  const unsigned calls[] = {SYS_read,   SYS_readv,       SYS_write,     SYS_writev,
                            SYS_getcwd, SYS_getsockname, SYS_exit_group};
  allow_only(calls, COUNT_OF(calls));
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
