// Under RLIMIT_AS, address space that the program has freed serves its own mappings and stacks.
// qemu-user ignores RLIMIT_AS.
// UNSUPPORTED: emulator
// RUN: %each_way_without_sweep

#include "../Inputs/correct.h"

int main(void) {
  REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){512 * MIB, 512 * MIB}) == 0);
  for (size_t size = MIB; size <= 256 * MIB; size *= 4) {
    void *head = NULL;
    for (char *block; (block = OPAQUE((char *)malloc(size)));)
      head = chain(head, block);
    free_chain(head);
    join_thread(start_thread(use_heap_in_thread, NULL));
    void *own = mmap(NULL, 256 * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(own != MAP_FAILED && munmap(own, 256 * MIB) == 0);
  }
}
