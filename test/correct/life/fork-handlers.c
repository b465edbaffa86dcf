// Fork handlers may allocate, whether they were registered before the heap's own or after.
// RUN: %each_way

#include "../Inputs/correct.h"

static void register_handlers(void) { REQUIRE(pthread_atfork(use_heap, use_heap, use_heap) == 0); }
__attribute__((section(".preinit_array"),
               used)) static void (*const hook)(void) = register_handlers;

static void fork_again(void) { in_child(use_heap); }

int main(void) {
  in_child(fork_again);
  join_thread(start_thread(use_heap_in_thread, NULL));
  register_handlers();
  in_child(fork_again);
}
