// Helpers for the C and C++ programs that lit runs.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { KIB = 1024, MIB = 1024 * KIB };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Unlike assert, it fails by an exit status, which no test can take for SecHeap's abort.
#define REQUIRE(condition) require((bool)(condition), #condition, __FILE__, __LINE__)

static inline void require(bool holds, const char *condition, const char *file, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  _exit(1);
}

// The same value, of which the compiler knows nothing: it can neither warn nor fold.
#define OPAQUE(value)                                                                              \
  __extension__({                                                                                  \
    __typeof__((value) + 0) opaque_ = (value);                                                     \
    __asm__ volatile("" : "+r"(opaque_) : : "memory");                                             \
    opaque_;                                                                                       \
  })

// A test of a mistake takes "wrong" as its first argument, and "right" for its correct twin.
static inline bool is_wrong(char **argv) {
  REQUIRE(argv[1] && (strcmp(argv[1], "wrong") == 0 || strcmp(argv[1], "right") == 0));
  return argv[1][0] == 'w';
}

// A test of several takes the name of the one to make as its second.
static inline bool is_wrong_in(char **argv, const char *name) {
  return is_wrong(argv) && argv[2] && strcmp(argv[2], name) == 0;
}

static inline size_t to_size(const char *argument) {
  REQUIRE(argument);
  return strtoull(argument, NULL, 0);
}

static inline char *allocate(size_t size) {
  char *block = (char *)malloc(size);
  REQUIRE(block);
  return OPAQUE(block);
}

// Says "ready" first. Meanwhile a command may read the process, even where Yama is on.
static inline bool wait_for_end_of_input(void) {
  char byte = 0;
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  return write(1, "ready\n", 6) == 6 && read(0, &byte, 1) == 0;
}

// Plain stores, which no libc check sees.
static inline void store_bytes(void *start, char value, size_t count) {
  for (size_t i = 0; i < count; i++)
    ((volatile char *)start)[i] = value;
}

static inline bool all_bytes_are(const void *start, char value, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (((const char *)start)[i] != value)
      return false;
  return true;
}

static inline bool is_aligned(const void *pointer, size_t alignment) {
  return OPAQUE((uintptr_t)pointer) % alignment == 0;
}

// Then the process's memory includes the emulator's own.
static inline bool is_emulated(void) { return getenv("SECHEAP_TEST_EMULATED"); }

static inline size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static inline size_t count_mappings(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  size_t lines = 0;
  for (int each; (each = getc_unlocked(maps)) != EOF;)
    lines += each == '\n';
  fclose(maps);
  return lines;
}

// From a file such as /proc/self/status: the number on the line that starts with `label`.
static inline size_t proc_number(const char *path, const char *label) {
  FILE *file = fopen(path, "r");
  REQUIRE(file);
  char line[512];
  do
    REQUIRE(fgets(line, sizeof line, file));
  while (strncmp(line, label, strlen(label)) != 0);
  fclose(file);
  return strtoull(line + strlen(label), NULL, 10);
}
