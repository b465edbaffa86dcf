// A freed large block can be neither read nor written, whether it is cached or unmapped.
// RUN: %cc %s -o %t
// RUN: %preload %t right 300000 read
// RUN: %preload %t right 300000 write
// RUN: %faults %preload %t wrong 300000 read
// RUN: %faults %preload %t wrong 300000 write
// RUN: %faults %preload %t wrong 4000000 read
// RUN: %faults %preload %t wrong 400000000 write
// RUN: %faults %preload SECHEAP_OPTIONS=guard_method=mprotect %t wrong 300000 write

#include "testing.h"

int main(int argc, char **argv) {
  size_t size = to_size(argv[2]);
  char *block = allocate(size);
  volatile char *middle = block + size / 2;
  *middle = 0;
  if (is_wrong(argv))
    free(OPAQUE(block));
  if (strcmp(argv[3], "read") == 0)
    return *middle;
  *middle = 1;
}
