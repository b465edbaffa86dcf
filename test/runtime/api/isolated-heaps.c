// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t right
// RUN: env SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-use-after-free in memset

#include "testing.h"

#include <secheap.h>

enum { COUNT = 3000 };
static char *blocks[COUNT];

static size_t live_blocks(void) {
  struct secheap_stats stats;
  secheap_get_stats(&stats, sizeof stats);
  return stats.live_blocks;
}

static void fill(secheap_heap *heap) {
  for (size_t i = 0; i < COUNT; i++) {
    const size_t size = i % 500 == 499 ? 300000 : 1 + i % 200;
    blocks[i] =
        i % 3 ? secheap_heap_calloc(heap, size, 1) : secheap_heap_aligned_alloc(heap, 64, size);
    REQUIRE(secheap_range(blocks[i]) == (ptrdiff_t)size);
    REQUIRE(i % 3 ? all_bytes_are(blocks[i], 0, size) : is_aligned(blocks[i], 64));
    memset(blocks[i], 'a', size);
    if (i % 7 == 0)
      REQUIRE(blocks[i] = realloc(blocks[i], i % 2 ? 900 : 150000));
    free(secheap_heap_malloc(heap, size));
  }
}

static void require_elsewhere(const char *block) {
  for (size_t i = 0; i < COUNT; i += 10)
    REQUIRE((uintptr_t)block >> 16 != (uintptr_t)blocks[i] >> 16);
}

int main(int argc, char **argv) {
  secheap_heap *other = secheap_heap_create();
  char *kept = secheap_heap_malloc(other, 200000);
  const size_t before = live_blocks();
  for (int round = 0; round < 3; round++) {
    secheap_heap *heap = secheap_heap_create();
    fill(heap);
    REQUIRE(live_blocks() == before + COUNT);
    secheap_heap_destroy(heap);
    REQUIRE(live_blocks() == before && secheap_range(kept) == 200000);
  }
  memset(is_wrong(argv) ? blocks[1] : kept, 0, 1);
  // Not even now do other heaps get its addresses.
  for (size_t i = 0; i < 20000; i++) {
    require_elsewhere(allocate(i % 200));
    require_elsewhere(secheap_heap_malloc(other, i % 200));
  }
  REQUIRE(!secheap_heap_calloc(other, SIZE_MAX, 2) && errno == ENOMEM);
  REQUIRE(!secheap_heap_aligned_alloc(other, 24, 8) && errno == EINVAL);
  secheap_heap_destroy(NULL);
}
