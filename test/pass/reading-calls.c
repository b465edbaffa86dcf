// Calls that only read are left for the optimizer to fold, and what remains of them is checked.
// RUN: %clang -O2 -fpass-plugin=%pass -S -emit-llvm %s -o - | FileCheck %s

#include <stdlib.h>
#include <string.h>

// CHECK-LABEL: @folded(
// CHECK-NOT: call
// CHECK: ret i64 15
long folded(void) {
  const char *text = "12a";
  // NOLINTNEXTLINE(bugprone-suspicious-string-compare): only the folding matters.
  return (long)strlen(text) + strcmp(text, "12a") + (strchr(text, '1') - text) + 12;
}

// CHECK-LABEL: @kept(
// CHECK: call {{.*}}@__secheap_strlen(
// CHECK: call {{.*}}@__secheap_strcmp(
// CHECK: call {{.*}}@__secheap_strtold(
long double kept(const char *left, const char *right) {
  const size_t length = strlen(left);
  const int order = strcmp(left, right);
  return (long double)length + order + strtold(left, NULL);
}
