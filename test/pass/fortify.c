// _FORTIFY_SOURCE keeps the sizes that it knew, and its wrappers do not hide the caller.
// RUN: %clang -fpass-plugin=%pass -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 -gline-tables-only \
// RUN:   -S -emit-llvm %s -o - | FileCheck %s
#include <stdlib.h>
#include <string.h>

// CHECK: @secheap.site{{.*}} i32 [[#@LINE+6]], i16 0,
// CHECK: c"duplicate\00"
// CHECK: @__secheap___strcpy_chk({{.*}}, i64 noundef 13)
// CHECK: @__secheap___memcpy_chk({{.*}}, i64 noundef 13)
char *duplicate(const char *in, size_t size) {
  char *out = malloc(13);
  strcpy(out, in);
  return memcpy(out, in, size);
}
