// Which types share a bucket differs from one process to the next.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib
// RUN: env SECHEAP_OPTIONS=entropy_bits=0 %t > %t.first
// RUN: env SECHEAP_OPTIONS=entropy_bits=0 %t > %t.second
// RUN: not cmp -s %t.first %t.second

#include "testing.h"

void *__alloc_token_malloc(size_t size, size_t token);

int main(void) {
  uintptr_t first = 0;
  for (size_t type = 1; type <= 64; type++) {
    const size_t token = type * type * type * 0x9e3779b97f4a7c15 | (size_t)1 << 63;
    const uintptr_t chunk = (uintptr_t)__alloc_token_malloc(8, token) >> 16;
    first = first ? first : chunk;
    printf("%d", chunk == first);
  }
}
