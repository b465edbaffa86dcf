// The source of a copy is checked as well as its destination.
// RUN: %cc %s -o %t && %preload %t right memcpy && %preload %t right memmove
// RUN: %aborts %preload %t wrong memcpy 2>&1 | FileCheck %s -DCALL=memcpy
// RUN: %aborts %preload %t wrong memmove 2>&1 | FileCheck %s -DCALL=memmove

// CHECK: ERROR: SecHeap: heap-buffer-overflow in [[CALL]]
// CHECK-NEXT: READ of 20 bytes at 0x{{[0-9a-f]+}}: 7 bytes past the end of a 13-byte block

#include "testing.h"

int main(int argc, char **argv) {
  char reply[32];
  char *request = allocate(13);
  store_bytes(request, 'x', 13);
  (strcmp(argv[2], "memcpy") == 0 ? memcpy : memmove)(reply, request, is_wrong(argv) ? 20 : 13);
  REQUIRE(all_bytes_are(reply, 'x', 13));
}
