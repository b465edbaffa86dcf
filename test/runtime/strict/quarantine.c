// A freed slot is not used again until quarantine_kib more have been freed, and then it is.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=entropy_bits=0:quarantine_kib=1024 %t 1024 4096
// RUN: %preload SECHEAP_OPTIONS=entropy_bits=0 %t 0 512

#include "testing.h"

int main(int argc, char **argv) {
  enum { SIZE = 136, SLOT = 144 }; // This class never draws from the pool of another.
  const size_t least = to_size(argv[1]) * KIB / SLOT;
  const size_t most = to_size(argv[2]) * KIB / SLOT;
  allocate(SIZE); // Keeps the slab in use.
  char *first = allocate(SIZE);
  free(OPAQUE(first));
  size_t count = 0;
  for (char *block = NULL; block != first; count++) {
    REQUIRE(count < most);
    free(OPAQUE(block = allocate(SIZE)));
  }
  REQUIRE(count >= least);
}
