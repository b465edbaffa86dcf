// A block that one thread has freed cannot be freed by another, whichever of them allocated it.
// RUN: %cc %s -o %t
// RUN: %preload %t right owner-first
// RUN: %preload %t right owner-last
// RUN: %aborts %preload %t wrong owner-first 2>&1 | FileCheck %s
// RUN: %aborts %preload %t wrong owner-last 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: double-free in free

#include "testing.h"

#include <pthread.h>

static void *free_block(void *block) {
  free(block);
  return NULL;
}

int main(int argc, char **argv) {
  bool owner_first = strcmp(argv[2], "owner-first") == 0;
  char *block = allocate(56);
  if (is_wrong(argv) && owner_first)
    free(OPAQUE(block));

  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, free_block, block) == 0);
  REQUIRE(pthread_join(thread, NULL) == 0);

  if (is_wrong(argv) && !owner_first)
    free(block);
}
