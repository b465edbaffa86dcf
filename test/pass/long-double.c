// A row's `long double` is the target's, not that of the machine that compiles.
// DEFINE: %{compile} = %clang -fpass-plugin=%pass -S -emit-llvm %s -o -
// RUN: %{compile} --target=x86_64-linux-gnu | FileCheck %s -DTYPE=x86_fp80
// RUN: %{compile} --target=aarch64-linux-gnu | FileCheck %s -DTYPE=fp128

long double strtold(const char *, char **);

// CHECK: call [[TYPE]] @__secheap_{{.*}}strtold(
long double parse(const char *text) { return strtold(text, 0); }
