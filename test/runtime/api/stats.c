// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t

#include "testing.h"

#include <secheap.h>

int main(void) {
  struct secheap_stats before;
  struct secheap_stats after;
  secheap_get_stats(&before, sizeof before);
  allocate(100);
  allocate(MIB);
  secheap_get_stats(&after, sizeof after);
  REQUIRE(after.live_blocks == before.live_blocks + 2 && after.large_blocks == 1);
  REQUIRE(after.live_bytes == before.live_bytes + 100 + MIB && after.guards > 0);
  REQUIRE(after.mapped_bytes >= after.slab_bytes + MIB && after.metadata_bytes > 0);

  // As a program built with an older header would ask.
  before.live_bytes = 7;
  secheap_get_stats(&before, offsetof(struct secheap_stats, live_bytes));
  REQUIRE(before.live_blocks == after.live_blocks && before.live_bytes == 7);
}
