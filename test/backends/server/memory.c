// Under a server the heap has the same entropy, and gives memory back.
//
// RUN: %cc -O1 %S/../../runtime/entropy/Inputs/measure.c -o %t.measure
// RUN: %served %t.measure reuse 9 24 511 && %served %t.measure strides 9 24 511
// RUN: %served %t.measure reuse 4 4096 131072
// RUN: %cc %s -o %t && %served %t

#include "footprint.h"

#include <malloc.h>

enum { COUNT = 200000, SIZE = 500 };

int main(void) {
  static char *blocks[COUNT];
  for (int i = 0; i < COUNT; i++)
    blocks[i] = memset(allocate(SIZE), 1, SIZE);
  const size_t full = resident_mib();
  for (int i = 0; i < COUNT; i++)
    if (i % 200 != 0)
      free(blocks[i]);
  REQUIRE(malloc_trim(0) == 1 && resident_mib() < full / 4);
  for (int i = 0; i < COUNT; i += 200)
    REQUIRE(all_bytes_are(blocks[i], 1, SIZE));
}
