// The heap works, with its checks, before any constructor has run.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: double-free in free

#include "testing.h"

static char *early;

static void first_of_all(int argc, char **argv, char **environment) {
  early = strcpy(allocate(6), "early");
  if (is_wrong(argv))
    free(early);
}

__attribute__((section(".preinit_array"), used)) static void (*const hook)(int, char **,
                                                                           char **) = first_of_all;

int main(void) {
  REQUIRE(early);
  free(early);
}
