// The index gives its memory back, and leaves alone what the program takes with sbrk.
//
// qemu-user lets sbrk grow by 32 MiB only.
// UNSUPPORTED: emulator
// RUN: %cc %s -o %t && %shadowed %t

#include "testing.h"

#include <secheap.h>

#pragma weak secheap_get_stats
#pragma weak secheap_range

enum { COUNT = 400000, SIZE = 500 };

static struct secheap_stats stats(void) {
  struct secheap_stats now;
  secheap_get_stats(&now, sizeof now);
  return now;
}

int main(void) {
  static char *blocks[COUNT];
  char *own = NULL;
  for (int i = 0; i < COUNT; i++) {
    blocks[i] = allocate(SIZE);
    own = i == COUNT / 2 ? sbrk(100000) : own;
  }
  REQUIRE(secheap_range(memset(own, 1, 100000)) == -1);
  const struct secheap_stats full = stats();
  REQUIRE(full.live_blocks >= COUNT && full.metadata_bytes < full.live_bytes / 10);
  for (int i = 0; i < COUNT; i++)
    free(blocks[i]);
  REQUIRE(stats().live_blocks < 10 && stats().metadata_bytes < full.metadata_bytes / 10);
}
