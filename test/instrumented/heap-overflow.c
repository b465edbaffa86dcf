// An overflow by one byte is stopped, and the exact fit is not, however the program is built.
// DEFINE: %{flags} =
// DEFINE: %{check} = %secheap_cc -fsanitize=secheap -g %{flags} %s -o %t && %t 13 && \
// DEFINE:   %aborts %t 14 2>&1 | FileCheck %s
// REDEFINE: %{flags} = -O0
// RUN: %{check}
// REDEFINE: %{flags} = -O1 -fno-builtin -fno-pic -no-pie
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3
// RUN: %{check}
// REDEFINE: %{flags} = -O3 -shared-libsan -Wl,--as-needed
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -flto -fuse-ld=lld
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -static
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -static-pie
// RUN: %{check}
#include <stdlib.h>
#include <string.h>

static char *volatile block;

int main(int argc, char **argv) {
  char *fresh = malloc(13);
  // CHECK: ERROR: SecHeap: heap-buffer-overflow in {{_*}}memset
  // CHECK: WRITE of 14 bytes
  // CHECK: SUMMARY: SecHeap: heap-buffer-overflow {{.*}}heap-overflow.c:[[#@LINE+1]] in main
  memset(fresh, 'x', strtoul(argv[1], NULL, 10));
  block = fresh;
  return block[12] != 'x';
}
