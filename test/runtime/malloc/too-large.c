// A request that cannot be met gives NULL and ENOMEM, and no sum or product wraps.
// RUN: %cc %s -o %t && %preload %t

#include "testing.h"

#include <malloc.h>

#define REQUIRE_ENOMEM(call) REQUIRE((errno = 0, (call) == NULL && errno == ENOMEM))

int main(void) {
  const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 15, SIZE_MAX - 64 * KIB, SIZE_MAX / 2 + 1,
                          (size_t)1 << 60};
  char *small = strcpy(allocate(5), "kept"), *large = strcpy(allocate(MIB), "kept");
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    size_t size = sizes[i];
    REQUIRE_ENOMEM(malloc(size));
    REQUIRE_ENOMEM(calloc(1, size));
    REQUIRE_ENOMEM(calloc(size, 16));
    REQUIRE_ENOMEM(realloc(OPAQUE(small), size));
    REQUIRE_ENOMEM(realloc(OPAQUE(large), size));
    REQUIRE_ENOMEM(reallocarray(OPAQUE(small), size, 16));
    REQUIRE_ENOMEM(aligned_alloc(64, size));
    REQUIRE_ENOMEM(memalign(MIB, size));
    REQUIRE_ENOMEM(valloc(size));
    REQUIRE_ENOMEM(pvalloc(size));
    void *result = small;
    REQUIRE(posix_memalign(&result, 64, size) == ENOMEM && result == small);
  }
  REQUIRE(strcmp(small, "kept") == 0 && strcmp(large, "kept") == 0);
  free(small);
  free(large);
}
