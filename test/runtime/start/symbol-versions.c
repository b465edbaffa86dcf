// A program keeps the version of a function that it was linked against.
// REQUIRES: x86_64
// RUN: %cc %s -o %t && %t right && %preload %t right
// RUN: %aborts %preload %t wrong memcpy 2>&1 | FileCheck %s -DNAME=memcpy
// RUN: %aborts %preload %t wrong realpath 2>&1 | FileCheck %s -DNAME=realpath
// RUN: %aborts %preload %t wrong fmemopen 2>&1 | FileCheck %s -DNAME=fmemopen
// CHECK: ERROR: SecHeap: heap-buffer-overflow in [[NAME]]

#include "testing.h"

char *old_realpath(const char *, char *);
void *old_memcpy(void *, const void *, size_t);
FILE *old_fmemopen(void *, size_t, const char *);
int old_timer_create(int, void *, void *);
__asm__(".symver old_fmemopen, fmemopen@GLIBC_2.2.5");
__asm__(".symver old_timer_create, timer_create@GLIBC_2.2.5");
__asm__(".symver old_realpath, realpath@GLIBC_2.2.5");
__asm__(".symver old_memcpy, memcpy@GLIBC_2.2.5");

int main(int argc, char **argv) {
  REQUIRE(!old_realpath("/", NULL) && errno == EINVAL);
  REQUIRE(strcmp(realpath("/.", NULL), "/") == 0);
  const char *mistake = is_wrong(argv) ? argv[2] : "";
  old_memcpy(allocate(strcmp(mistake, "memcpy") == 0 ? 4 : 5), "four", 5);
  REQUIRE(old_realpath("/", allocate(strcmp(mistake, "realpath") == 0 ? 1 : 2)));
  REQUIRE(!old_fmemopen("", 0, "r") && fmemopen("", 0, "r"));
  REQUIRE(old_fmemopen(allocate(strcmp(mistake, "fmemopen") == 0 ? 1 : 2), 2, "r"));
  // Its timer is an int, where the row of today's version wants a word.
  REQUIRE(old_timer_create(0, NULL, allocate(sizeof(int))) == 0);
}
