// Under a limit on address space, allocation fails with ENOMEM and works again after frees.
// qemu-user ignores RLIMIT_AS.
// UNSUPPORTED: emulator
// RUN: %cc %s -o %t && %preload %t 1000 && %preload %t 60000 && %preload %t 3000000

#include "testing.h"

#include <sys/resource.h>

struct link {
  struct link *next;
};

int main(int argc, char **argv) {
  size_t size = to_size(argv[1]), total = 0;
  const struct rlimit limit = {256 * MIB, 256 * MIB};
  REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);

  struct link *head = NULL;
  for (struct link *block; (block = malloc(size)); head = block, total += size)
    block->next = head;
  REQUIRE(errno == ENOMEM);
  REQUIRE(total > limit.rlim_cur / 4);

  for (struct link *next; head; head = next) {
    next = head->next;
    free(head);
  }
  free(allocate(size));
}
