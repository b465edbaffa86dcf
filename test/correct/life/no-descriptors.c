// The heap holds no descriptor and needs none, in new threads and children either.
// RUN: %each_way_in_sandbox

#include "../Inputs/correct.h"

int main(void) {
  use_heap();
  for (int file = 0; file < 1024; file++)
    close(file);
  free_chain(filled_chain(100, 8 * MIB));
  for (int file = 0; file < 3; file++)
    REQUIRE(open("/dev/null", O_RDWR) == file);
  REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0);
  free_chain(filled_chain(300, 8 * MIB));
  join_thread(start_thread(use_heap_in_thread, NULL));
  in_child(use_heap);
}
