// Under RLIMIT_AS, set late or before the start, what one size used up serves any other once freed.
// qemu-user ignores RLIMIT_AS.
// UNSUPPORTED: emulator
// RUN: %each_way

#include "../Inputs/correct.h"

enum { LIMIT = 192 * MIB };

static void exhaust(size_t size) {
  void *head = NULL;
  size_t total = 0;
  for (char *block; (block = OPAQUE((char *)malloc(size))); total += size)
    head = chain(head, block);
  REQUIRE(errno == ENOMEM);
  free_chain(head);
  if (total < LIMIT / 3)
    fprintf(stderr, "blocks of %zu bytes got only %zu MiB\n", size, total / MIB);
  REQUIRE(total >= LIMIT / 3);
}

int main(int argc, char **argv) {
  use_heap();
  REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){LIMIT, LIMIT}) == 0);
  const size_t huge = 100 * MIB;
  const size_t sizes[] = {8 * MIB, 900, huge, 20000, 140000, 300, 100000, MIB, 5000, huge};
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    exhaust(sizes[argc == 1 ? i : COUNT_OF(sizes) - 1 - i]);
  use_heap();
  if (argc == 1)
    REQUIRE(execl(argv[0], argv[0], "limited", NULL) == 0);
}
