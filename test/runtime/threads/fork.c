// A child can use the heap, whatever the parent's other threads were doing in it at the fork.
// RUN: %cc %s -o %t && %preload %t

#include "blocks.h"
#include "children.h"

static char *inherited;

static void *keep_using_heap(void *unused) {
  for (;;)
    use_heap();
}

static void take_over(void) {
  free(inherited);
  use_heap();
}

int main(void) {
  REQUIRE(pthread_atfork(use_heap, use_heap, use_heap) == 0);
  start_thread(keep_using_heap, NULL);
  inherited = allocate(100);
  for (int i = 0; i < 100; i++)
    in_child(take_over);
}
