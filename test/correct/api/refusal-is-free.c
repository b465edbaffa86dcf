// A request that is refused takes no memory, even if its product wraps to almost nothing.
// RUN: %each_way

#include "../Inputs/correct.h"

static bool overcommits_always(void) {
  const size_t size = (size_t)1 << 40;
  void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, size) == 0;
}

int main(void) {
  char *block = filled(MIB, 3);
  size_t before = resident_mib();
  for (int bits = 1; bits < 16; bits++) {
    size_t factor = OPAQUE((size_t)1 << bits), other = SIZE_MAX / factor + 2;
    REQUIRE(!OPAQUE((char *)calloc(factor, other)) && !OPAQUE((char *)calloc(other, factor)));
    REQUIRE(!OPAQUE((char *)reallocarray(OPAQUE(block), factor, other)));
    REQUIRE(!OPAQUE((char *)realloc(OPAQUE(block), other)));
    REQUIRE(!OPAQUE((char *)memalign(factor, SIZE_MAX - factor)));
  }
  // These fit the address space, as a bad length field may, but not the machine.
  for (int bits = 40; bits < 47 && !overcommits_always(); bits++) {
    const size_t size = OPAQUE((size_t)1 << bits);
    REQUIRE(!OPAQUE((char *)malloc(size)) && !OPAQUE((char *)calloc(size, 1)));
    REQUIRE(!OPAQUE((char *)realloc(OPAQUE(block), size)));
  }
  REQUIRE_RESIDENT_MIB(before + 2);
  check_and_free(block, 3, MIB);
}
