// Alignments that are no power of two get glibc's answers.
// RUN: %cc %s -o %t && %t && %preload %t

#include "testing.h"

#include <gnu/libc-version.h>
#include <malloc.h>

int main(void) {
  const size_t refused[] = {0, 1, 4, 24, 100, SIZE_MAX};
  for (size_t i = 0; i < COUNT_OF(refused); i++) {
    void *untouched = &untouched;
    REQUIRE(posix_memalign(&untouched, refused[i], 8) == EINVAL && untouched == &untouched);
  }

  // Since glibc 2.38 aligned_alloc refuses them too.
  const bool is_strict = strverscmp(gnu_get_libc_version(), "2.38") >= 0;
  REQUIRE(aligned_alloc(OPAQUE(100), 8) ? !is_strict : is_strict && errno == EINVAL);

  // memalign rounds up instead, while there is a power of two to round to.
  void *rounded = memalign(OPAQUE(100), 8);
  REQUIRE(rounded && is_aligned(rounded, 128));
  REQUIRE(memalign(OPAQUE(0), 8));
  REQUIRE(memalign(OPAQUE(SIZE_MAX), 8) == NULL && errno == EINVAL);
}
