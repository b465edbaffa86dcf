// Only an object whose address gets out of sight costs a record.
//
// RUN: %cc_all -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %cc_calls -O2 -S -emit-llvm %s -o - | FileCheck %s

#include <unistd.h>

struct pair {
  long first, second;
};
void anywhere(void *);

__attribute__((noinline)) static void set(volatile struct pair *pair) { pair->second = getpid(); }

// CHECK-LABEL: @only_to_libc(
// CHECK-NOT: __secheap_enter
// CHECK: ret
long only_to_libc(size_t size) {
  char buffer[100];
  return read(0, buffer, size);
}

// CHECK-LABEL: @callee_stays_inside(
// CHECK-NOT: __secheap_enter
// CHECK: ret
void callee_stays_inside(void) {
  struct pair pair;
  set(&pair);
}

// CHECK-LABEL: @out_of_sight(
// CHECK: __secheap_enter
void out_of_sight(void) {
  struct pair pair;
  anywhere(&pair);
}
