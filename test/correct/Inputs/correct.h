// Helpers for the correct programs.
#pragma once

#include "testing.h"

#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

// NOLINTBEGIN(modernize-*): C includes this too.

#define NOINLINE __attribute__((noinline))

// Sizes from 1 byte to beyond the start of the large blocks.
#define FOR_EACH_SIZE(size)                                                                        \
  for (size_t size = OPAQUE((size_t)1); (size) < 600 * KIB; (size) += (size) / 4 + 1)

#define REQUIRE_AT_MOST(value, limit) require_at_most(value, limit, #value, __LINE__)

static inline void require_at_most(size_t value, size_t limit, const char *what, int line) {
  if (value <= limit)
    return;
  fprintf(stderr, "line %d: %s is %zu, over %zu\n", line, what, value, limit);
  _exit(1);
}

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

static inline pthread_t start_thread(void *(*work)(void *), void *argument) {
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, work, argument) == 0);
  return thread;
}

static inline void *join_thread(pthread_t thread) {
  void *result = NULL;
  REQUIRE(pthread_join(thread, &result) == 0);
  return result;
}

static inline void require_success(pid_t child) {
  int status = -1;
  REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static inline void in_child(void (*work)(void)) {
  pid_t child = fork();
  if (child == 0) {
    alarm(100); // Leave no deadlocked child behind.
    work();
    _exit(0);
  }
  require_success(child);
}

static inline size_t random_below(unsigned *seed, size_t bound) {
  return (size_t)rand_r(seed) % bound;
}

// Both in bytes.
struct footprint {
  size_t mapped, resident;
};

static inline struct footprint measure_footprint(void) {
  char text[128] = "", *rest = NULL;
  int file = open("/proc/self/statm", O_RDONLY);
  REQUIRE(file >= 0 && read(file, text, sizeof text - 1) > 0 && close(file) == 0);
  struct footprint result;
  result.mapped = strtoul(text, &rest, 10) * page_size();
  result.resident = strtoul(rest, NULL, 10) * page_size();
  return result;
}

static inline size_t resident_mib(void) { return measure_footprint().resident / MIB; }

// profile=strict has a quarantine, and larger pools.
static inline size_t profile_allowance_mib(void) {
  const char *options = getenv("SECHEAP_OPTIONS");
  return options && strstr(options, "profile=strict") ? 16 : 0;
}

#define REQUIRE_RESIDENT_MIB(limit)                                                                \
  REQUIRE_AT_MOST(resident_mib(), is_emulated() ? SIZE_MAX : (limit) + profile_allowance_mib())

// NOLINTEND(modernize-*)
