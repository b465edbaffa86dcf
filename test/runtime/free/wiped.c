// A freed block of up to 1 KiB reads as zero, however it was made, and so does calloc's.
// RUN: %cc %s -o %t && %preload %t
// RUN: %preload SECHEAP_OPTIONS=track_origins=1 %t
// RUN: not %preload SECHEAP_OPTIONS=zero_small=0 %t 2>&1 | FileCheck %s
// CHECK: failed: all_bytes_are(OPAQUE(block), 0, size)

#include "testing.h"

#include <malloc.h>

static void require_wiped(char *block, size_t size) {
  free(memset(block, 's', size));
  REQUIRE(all_bytes_are(OPAQUE(block), 0, size));
}

int main(void) {
  for (size_t size = 1; size <= KIB; size++) {
    require_wiped(allocate(size), size);
    require_wiped(memalign((size_t)32 << size % 9, size), size);
    require_wiped(realloc(memset(allocate(size + 500), 's', size + 500), size), size);
    char *zeroed = calloc(size, 1);
    REQUIRE(all_bytes_are(zeroed, 0, size));
    require_wiped(zeroed, size);
  }
}
