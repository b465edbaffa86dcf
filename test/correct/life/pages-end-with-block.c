// glibc unmaps the first large block that is freed, so a program need not undo a lock or advice.
// RUN: %each_way

#include "../Inputs/correct.h"

enum { SIZE = 600000 };

static int advice;
static char *later;

static void read_later(void) { REQUIRE(all_bytes_are(later, 2, SIZE)); }

static void advise_and_free(void) {
  char *first = filled(SIZE, 1);
  const size_t lead = (uintptr_t)first % page_size();
  REQUIRE(madvise(first - lead, lead + SIZE, advice) == 0);
  free(first);
  for (int round = 0; round < 10; round++) {
    later = filled(SIZE, 2);
    in_child(read_later);
  }
}

static void lock_and_free(void) {
  char *first = filled(SIZE, 1);
  if (mlock(first, SIZE) != 0)
    return;
  free(first);
  later = filled(6 * MIB, 2);
  REQUIRE(is_emulated() || proc_number("/proc/self/status", "VmLck:") == 0);
}

int main(void) {
  advice = MADV_DONTFORK;
  in_child(advise_and_free);
  advice = MADV_WIPEONFORK;
  in_child(advise_and_free);
  in_child(lock_and_free);
}
