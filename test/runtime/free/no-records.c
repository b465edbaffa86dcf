// The heap keeps no record in a freed block, so nothing that is written there steers it.
// RUN: %cc %s -o %t && %preload SECHEAP_OPTIONS=zero_small=0 %t

#include "testing.h"

#include <stdalign.h>

int main(void) {
  static alignas(16) char target[4096];
  static char **blocks[2000];
  for (size_t size = 16; size <= sizeof target; size *= 4) {
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
      blocks[i] = (char **)allocate(size);
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
      free(OPAQUE((void *)blocks[i]));
      for (size_t word = 0; word < size / sizeof(char *); word++)
        ((char *volatile *)blocks[i])[word] = target;
    }
    for (size_t i = 0; i < 2 * COUNT_OF(blocks); i++)
      memset(allocate(size), 1, size);
  }
  REQUIRE(all_bytes_are(target, 0, sizeof target));
}
