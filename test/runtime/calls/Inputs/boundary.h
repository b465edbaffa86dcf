// Runs a table of libc calls, each of which touches exactly `n` bytes at `p`.
//
//   check    Each call must pass with a block of n bytes, and be reported with one byte less and
//            with a freed block.
//   compare  Prints what each call gives with seeded sizes, for comparison with plain glibc.
#pragma once

#include "children.h"

enum Use { WRITES, READS, READS_STRING };

struct Case {
  const char *name;
  enum Use use;
  size_t (*size)(void);
  long (*call)(void *p, size_t n);
};

static struct Case cases[256];
static size_t case_count;

// Above every size in the tables: a limit that the block does not have room for.
#define GENEROUS OPAQUE(300)
#define UNKNOWN OPAQUE(SIZE_MAX)

#define CASE(use, name, bytes, ...) CASE_AT(__LINE__, use, #name, bytes, name(__VA_ARGS__))
#define CASE_AT(...) DEFINE_CASE(__VA_ARGS__)
#define DEFINE_CASE(line, use, name, bytes, expression)                                            \
  static size_t size_##line(void) { return bytes; }                                                \
  static long call_##line(void *p, size_t n) {                                                     \
    (void)n;                                                                                       \
    long result = (long)(expression);                                                              \
    return result == (long)p ? -2 : result > 1 << 16 ? -3 : result;                                \
  }                                                                                                \
  __attribute__((constructor)) static void add_##line(void) {                                      \
    cases[case_count++] = (struct Case){name, use, size_##line, call_##line};                      \
  }

static char *block_for(const struct Case *each, size_t n, size_t size) {
  char *block = allocate(size);
  store_bytes(block, each->use == WRITES ? 0 : 'a', size);
  if (each->use == READS_STRING && size >= n)
    store_bytes(block + n - 1, 0, size - n + 1);
  return block;
}

// A null `kind` expects no report.
static void expect(const struct Case *each, size_t missing, bool freed, const char *kind) {
  struct captured child;
  if (fork_captured(&child)) {
    size_t n = each->size();
    char *block = block_for(each, n, n - missing);
    if (freed)
      free(block);
    each->call(block, n); // NOLINT(clang-analyzer-unix.Malloc)
    _exit(0);
  }
  await_captured(&child);
  char words[128];
  snprintf(words, sizeof words, "%s in %s", kind ? kind : "no report", each->name);
  if (kind ? was_stopped(&child, words) &&
                 was_stopped(&child, each->use == WRITES ? "WRITE of" : "READ of")
           : child.status == 0)
    return;
  fprintf(stderr, "expected %s, got status %#x and: %s\n", words, child.status, child.errors);
  exit(1);
}

static void compare(const struct Case *each) {
  size_t n = each->size(), size = n + random() % 24;
  char *block = block_for(each, n, size);
  errno = EDOM;
  long result = each->call(block, n);
  printf("%s %ld %d", each->name, result, errno);
  for (size_t i = 0; i < size; i++)
    printf(" %x", block[i] & 0xff);
  printf("\n");
  free(block);
}

// `changing` names the calls whose answers differ from run to run.
static void run_cases(const char *mode, const char *changing) {
  REQUIRE(case_count > 0);
  srandom(4);
  for (const struct Case *each = cases; each < cases + case_count; each++) {
    if (strcmp(mode, "check") == 0) {
      expect(each, 0, false, NULL);
      expect(each, 1, false, "heap-buffer-overflow");
      expect(each, 0, true, "heap-use-after-free");
    } else if (!strstr(changing, each->name)) {
      for (int round = 0; round < 4; round++)
        compare(each);
    }
  }
}
