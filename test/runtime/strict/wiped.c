// With zero_on_free no block shows what an earlier one held, even after a shrinking realloc.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=zero_on_free=1 %t 60 | FileCheck %s --check-prefix=WIPED
// RUN: %preload SECHEAP_OPTIONS=zero_on_free=1 %t 40000 | FileCheck %s --check-prefix=WIPED
// RUN: %preload SECHEAP_OPTIONS=zero_on_free=1 %t 200000 | FileCheck %s --check-prefix=WIPED
// RUN: %preload %t 2000 | FileCheck %s --check-prefix=KEPT

// WIPED: all zero
// KEPT: old bytes

#include "testing.h"

int main(int argc, char **argv) {
  const size_t size = to_size(argv[1]);
  bool zero = true;
  for (size_t i = 0; i < (size < 3000 ? 5000 : 100); i++) {
    char *block = allocate(size);
    zero &= all_bytes_are(block, 0, size);
    memset(block, 'x', size);
    free(i % 2 ? block : realloc(block, size - 11));
  }
  puts(zero ? "all zero" : "old bytes");
}
