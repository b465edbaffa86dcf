// A program's own function is checked even if libc has a system function of that name.
// RUN: %secheap_cc -fsanitize=secheap -O1 -S -emit-llvm %s -o - | FileCheck %s

char *strcpy(char *, const char *);

// CHECK-LABEL: define {{.*}} @mount(
// CHECK: call {{.*}} @__secheap_strcpy(
void mount(char *to, const char *from) { strcpy(to, from); }
