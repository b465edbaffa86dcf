// A checked call neither reads nor writes a freed block.
// RUN: %cc %s -o %t && %preload %t right write && %preload %t right read
// RUN: %aborts %preload %t wrong write 2>&1 | FileCheck %s -DACCESS=WRITE
// RUN: %aborts %preload %t wrong read 2>&1 | FileCheck %s -DACCESS=READ

// CHECK: ERROR: SecHeap: heap-use-after-free in memcpy
// CHECK-NEXT: [[ACCESS]] of 8 bytes at 0x{{.*}} inside a freed block

#include "testing.h"

int main(int argc, char **argv) {
  char local[8] = {0};
  char *block = allocate(64);
  if (is_wrong(argv))
    free(OPAQUE(block));
  if (strcmp(argv[2], "write") == 0)
    memcpy(block + 16, local, sizeof local);
  else
    memcpy(local, block + 16, sizeof local);
}
