// Ways to fill a heap, and to empty it.
#pragma once

#include "testing.h"

#include <malloc.h>

// NOLINTBEGIN(modernize-*): C includes this too.

static inline char *filled(size_t size, char value) {
  return OPAQUE((char *)memset(allocate(size), value, size));
}

static inline void check_and_free(char *block, char value, size_t size) {
  REQUIRE(all_bytes_are(OPAQUE(block), value, size));
  free(block);
}

// Holds small and large blocks at once, and requires that none disturbs another.
static inline void use_heap(void) {
  char *blocks[19];
  for (size_t i = 0; i < COUNT_OF(blocks); i++)
    blocks[i] = filled((size_t)1 << i, (char)i);
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    REQUIRE(blocks[i][0] == (char)i && blocks[i][((size_t)1 << i) - 1] == (char)i);
    free(blocks[i]);
  }
}

static inline void *use_heap_in_thread(void *result) {
  use_heap();
  return result;
}

// Blocks linked through their first word, so that holding many takes no other memory.
static inline void *chain(void *head, void *block) {
  *(void **)block = head;
  return OPAQUE((char *)block);
}

static inline void *filled_chain(size_t size, size_t total) {
  void *head = NULL;
  for (size_t i = 0; i < total / size; i++)
    head = chain(head, filled(size, 1));
  return head;
}

static inline void free_chain(void *head) {
  while (head) {
    void *next = *(void **)head;
    free(head);
    head = next;
  }
}

static inline size_t random_below(unsigned *seed, size_t bound) {
  return (size_t)rand_r(seed) % bound;
}

// NOLINTEND(modernize-*)
