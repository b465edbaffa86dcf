// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=all -O2 -S -emit-llvm \
// RUN:   -fno-discard-value-names %s -o - | FileCheck %s --implicit-check-not=hwaddress

#include <stdlib.h>

int table[100];

// Each lookup has one atomic load.
// CHECK-LABEL: @not_on_the_heap(
// CHECK-NOT: load atomic
// CHECK: ret
void not_on_the_heap(int i) { table[i] = 1; }

// CHECK-LABEL: @index_in_range(
// CHECK-NOT: @secheap.c
// CHECK: ret
int index_in_range(int i) { return table[i & 63]; }

// CHECK-LABEL: @visible_allocation(
// CHECK-NOT: {{load atomic|@secheap.c}}
// CHECK: ret
int *visible_allocation(void) {
  int *p = malloc(12);
  p[2] = 1;
  return p;
}

// CHECK-LABEL: @one_check(
// CHECK: load atomic
// CHECK: br i1
// CHECK-NOT: {{load atomic|br i1}}
// CHECK: ret
void one_check(long *p) { p[7] = p[0] + p[3]; }

// CHECK-LABEL: @still_vectorized(
// CHECK: vector.body.unchecked:
// CHECK-NOT: @secheap.c
// CHECK: store <4 x i32>
// CHECK: br i1 {{.*}}label %vector.body.unchecked
void still_vectorized(int *p, long count) {
  for (long i = 0; i < count; i++)
    p[i] += 3;
}

void anything(void);

// CHECK-LABEL: @outlasts_calls(
// CHECK: load atomic
// CHECK-NOT: load atomic
// CHECK: ret
void outlasts_calls(long *p, int rounds) {
  p[0] = 1;
  for (int i = 0; i < rounds; i++) {
    anything();
    p[i] = 2;
  }
}

// CHECK-LABEL: @rare_path(
// CHECK-NOT: load atomic
// CHECK: @secheap.check
void rare_path(long *p, int failed) {
  if (__builtin_expect(failed, 0))
    p[0] = 1;
}

// CHECK-LABEL: @checked_by_callers(
// CHECK-NOT: load atomic
// CHECK: ret
__attribute__((noinline)) static void checked_by_callers(volatile long *p) { p[1] = p[2]; }

void caller(long *p) {
  p[0] = p[3];
  checked_by_callers(p);
}
