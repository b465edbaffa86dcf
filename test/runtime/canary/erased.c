// However a block ends, its canary goes with it, so no later block can show one.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib
// RUN: %t && env SECHEAP_OPTIONS=profile=fast %t && env SECHEAP_OPTIONS=track_origins=1 %t

#include "churn.h"
#include "pages.h"

#include <secheap.h>

enum How { FREED, GROWN, SHRUNK, DESTROYED };

static void require_erased(size_t size, enum How how) {
  secheap_heap *heap = how == DESTROYED ? secheap_heap_create() : NULL;
  char *block = memset(heap ? secheap_heap_malloc(heap, size) : allocate(size), 0, size);
  const volatile char *canary = block + size;
  REQUIRE(*canary != 0);
  if (how == DESTROYED)
    secheap_heap_destroy(heap);
  else if (how == FREED)
    free(block);
  else
    free(realloc(block, how == GROWN ? 3 * size : size - 9));
  REQUIRE(!is_readable((uintptr_t)canary) || *canary == 0);
}

int main(void) {
  for (size_t size = 17; size < 130000; size += size / 3 / 16 * 16 + 16)
    for (enum How how = FREED; how <= DESTROYED; how++)
      require_erased(size, how);
  free(churned_block());
  require_erased(CHURNED_SIZE, FREED);
}
