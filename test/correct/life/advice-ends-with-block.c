// What a program has asked of a block's pages does not pass to a later block.
// RUN: %each_way

#include "../Inputs/correct.h"

#include <malloc.h>
#include <sys/mman.h>

// glibc unmaps a block this large when it is freed.
enum { SIZE = 33 * MIB - 100 };

static char *later;

static void read_later(void) { REQUIRE(all_bytes_are(later, 2, SIZE)); }

int main(void) {
  const int advice[] = {MADV_DONTFORK, MADV_WIPEONFORK};
  for (size_t i = 0; i < COUNT_OF(advice); i++) {
    char *secret = memset(memalign(page_size(), SIZE), 1, SIZE);
    REQUIRE(madvise(secret, SIZE, advice[i]) == 0);
    free(secret);
    later = memset(allocate(SIZE), 2, SIZE);
    in_child(read_later);
    free(later);
  }
}
