// mlockall pins little, and the heap works under it. Where locking is refused, the first still
// counts.
// Under qemu-user, the size of the process includes the emulator's.
// UNSUPPORTED: emulator
// RUN: %each_way

#include "../Inputs/correct.h"

static int mode;

static void use_locked_heap(void) {
  struct rlimit limit;
  REQUIRE(getrlimit(RLIMIT_MEMLOCK, &limit) == 0);
  if ((geteuid() != 0 && limit.rlim_cur < 512 * MIB) || mlockall(mode) != 0)
    return;
  for (size_t size = 3000; size < 4 * MIB; size *= 10) {
    use_heap();
    free_chain(filled_chain(size, 4 * MIB));
    malloc_trim(0);
    for (int i = 0; i < 10; i++)
      check_and_free(calloc(size, 1), 0, size);
  }
  REQUIRE_RESIDENT_MIB(192);
}

int main(void) {
  use_heap();
  REQUIRE_AT_MOST(measure_footprint().mapped / MIB, 192);
  const int modes[] = {MCL_CURRENT, MCL_FUTURE, MCL_CURRENT | MCL_FUTURE,
                       MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT};
  for (size_t i = 0; i < COUNT_OF(modes); i++) {
    mode = modes[i];
    in_child(use_locked_heap);
  }
}
