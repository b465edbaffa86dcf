// In a huge file a lookup is a call, but in a loop that makes no other.
//
// RUN: %cc_all -O2 %huge -S -emit-llvm %s -o - | FileCheck %s
// RUN: %cc_all -O2 %huge %s -o %t && %t right
// RUN: %aborts %t wrong room 2>&1 | grep "1 byte past the end of a 23-byte block"
// RUN: %aborts %t wrong bounds 2>&1 | grep "1 byte past the end of a 23-byte block"
// RUN: %aborts %t wrong index 2>&1 | grep "heap-buffer-overflow in a store"

#include "testing.h"

#include <sys/mman.h>

#define OUT_OF_LINE __attribute__((noinline))

// CHECK-LABEL: @once(
// CHECK-NOT: load atomic
// CHECK: call {{.*}}@secheap.check2(
void once(long *p) { p[1] = p[2]; }

// CHECK-LABEL: @room(
// CHECK: call {{.*}}@secheap.room(
// CHECK-NOT: {{load atomic|@secheap.room}}
// CHECK: ret
OUT_OF_LINE void room(volatile long *p) {
  if (p[0] == 0)
    p[2] = 1;
}

// CHECK-LABEL: @bounds(
// CHECK: call {{.*}}@secheap.bounds(
// CHECK-NOT: {{load atomic|@secheap.bounds}}
// CHECK: ret
OUT_OF_LINE void bounds(volatile long *p, long index) {
  p[index] = 0;
  p[2] = 1;
}

// CHECK-LABEL: @walk(
// CHECK: load atomic
void *walk(void *const *node) {
  while (*node)
    node = *node;
  return (void *)node;
}

int main(int argc, char **argv) {
  if (!is_wrong(argv)) {
    long *foreign = mmap(NULL, 24, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    room(foreign), bounds(foreign, OPAQUE(1));
    room(OPAQUE(calloc(1, 24))), bounds(OPAQUE(calloc(1, 24)), OPAQUE(1));
  } else if (argv[2][0] == 'r') {
    room(OPAQUE(calloc(1, 23)));
  } else if (argv[2][0] == 'b') {
    bounds(OPAQUE(calloc(1, 23)), OPAQUE(1));
  } else {
    bounds(OPAQUE(calloc(1, 24)), OPAQUE(-1));
  }
}
