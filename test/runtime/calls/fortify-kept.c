// The size that _FORTIFY_SOURCE passes still holds for memory that SecHeap knows nothing about.
// RUN: %cc %s -o %t && %preload %t right memcpy && %preload %t right sprintf
// RUN: %aborts %preload %t wrong memcpy 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong sprintf 2>&1 | FileCheck %s

// CHECK: {{buffer.overflow}}

#include "Inputs/calls.h"

int main(int argc, char **argv) {
  char local[16];
  size_t length = 7 + is_wrong(argv);
  if (strcmp(argv[2], "memcpy") == 0)
    __memcpy_chk(local, letters(length), length + 1, OPAQUE(8));
  else
    __sprintf_chk(local, 1, OPAQUE(8), "%s", letters(length));
  REQUIRE(strcmp(local, letters(length)) == 0);
}
