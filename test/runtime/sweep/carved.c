// A pointer in a pool's piece holds its block, like any other.
//
// RUN: %cc %s -L%prefix/lib -lsecheap -Wl,-rpath,%prefix/lib -o %t
// RUN: env SECHEAP_OPTIONS=sweep=1 %t 1000 && env SECHEAP_OPTIONS=sweep=1 %t 200000

#include "testing.h"

#include <malloc.h>
#include <secheap.h>

enum { COUNT = 100, SIZE = 48 };

int main(int argc, char **argv) {
  char **pool = (char **)allocate(to_size(argv[1]));
  secheap_pool_take((void *)pool, COUNT * sizeof *pool);
  for (size_t i = 0; i < COUNT; i++)
    free(pool[i] = allocate(SIZE));
  malloc_trim(0);
  for (size_t round = 0; round < 20000; round++) {
    const char *block = allocate(SIZE);
    for (size_t i = 0; i < COUNT; i++)
      REQUIRE(block != pool[i]);
  }
}
