// The early and the late stage, around the optimizer.
// RUN: %clang -fpass-plugin=%pass -O2 -U_FORTIFY_SOURCE -S -emit-llvm %s -o - | FileCheck %s
#include <stdlib.h>
#include <string.h>

// The optimizer would have made this a plain store.
// CHECK-LABEL: @literal(
// CHECK: @__secheap_strcpy(
void literal(char *out) { strcpy(out, "abc"); }

// CHECK-LABEL: @pun(
// CHECK-NOT: call
// CHECK: ret
int pun(float value) {
  int bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// CHECK-LABEL: @folded(
// CHECK: @__secheap_calloc(
void *folded(size_t size) { return memset(malloc(size), 0, size); }

// CHECK-LABEL: @loop(
// CHECK: @__secheap_memset(
void loop(char *out, size_t size) {
  for (size_t i = 0; i < size; ++i)
    out[i] = 0;
}

static void copy(char *out, const char *in) { strcpy(out, in); }

// The bound of 8 shows only after inlining, and the check stays although nothing reads the copy.
// CHECK-LABEL: @inlined(
// CHECK: @__secheap_strcpy({{.*}}, i64 -4294967288,
void inlined(const char *in) {
  char unused[8];
  copy(unused, in);
}
