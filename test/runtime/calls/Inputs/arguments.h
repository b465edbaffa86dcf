// Runs a table of libc calls whose arguments are blocks of exactly the size that the call needs.
// Each call must pass as it stands. Then each of its blocks in turn is one byte short, and freed,
// and the call must be stopped. The file that includes this defines prepare(), which runs before
// each call. It runs without a PATH, so that thousands of reports start no symbolizer.
#pragma once

#include "children.h"

#include <fcntl.h>
#include <locale.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#define END_OF(Type, member) (offsetof(Type, member) + sizeof(((Type *)0)->member))

// The blocks: of zeros, with the first bytes of an object, with a string, and a list of strings.
#define ROOM(bytes) block_of(NULL, bytes, 1)
#define COPY(...) copy_of(__VA_ARGS__)
#define TEXT(text) block_of(text, sizeof(text), 1)
#define LIST COPY((char *[]){TEXT("a"), NULL}, 2 * sizeof(char *))
// A lookup's buffer of 1024 bytes. It passes while the entry fits, so its mistake leaves four.
#define SCRATCH block_of(NULL, 1024, 1020)

// Memory that is not under test, and a path on which every call fails.
#define AMPLE ((void *)ample)
#define MISSING "/missing/name"

// Through a pointer, so that the compiler neither inlines the call nor drops it as pure.
#define OPAQUE_FUNCTION(name) OPAQUE(&name)

#define CALL(name, ...) CALL_AT(__LINE__, #name, OPAQUE_FUNCTION(name)(__VA_ARGS__))
#define CALL_AT(...) DEFINE_CALL(__VA_ARGS__)
#define DEFINE_CALL(line, name, ...)                                                               \
  static void make_##line(void) { __VA_ARGS__; }                                                   \
  __attribute__((constructor)) static void add_##line(void) {                                      \
    calls[call_count++] = (struct Call){name, line, make_##line};                                  \
  }

enum Mistake { NONE, SHORT, FREED };

struct Call {
  const char *name;
  int line;
  void (*make)(void);
};

static struct Call calls[256];
static size_t call_count;
static enum Mistake mistake;
static size_t mistaken_block;
static size_t *blocks_made; // The child counts them for its parent.

static long ample[KIB];
static FILE *sink;
static const struct tm date = {.tm_year = 100, .tm_mday = 1};

static void prepare(void);

static void *block_of(const void *contents, size_t bytes, size_t shortfall) {
  const enum Mistake own = (*blocks_made)++ == mistaken_block ? mistake : NONE;
  bytes -= own == SHORT ? shortfall : 0;
  char *block = allocate(bytes);
  for (size_t i = 0; i < bytes; i++)
    block[i] = contents ? ((const char *)contents)[i] : 0;
  if (own == FREED)
    free(OPAQUE(block));
  return block;
}

static inline void *copy_of(const void *object, size_t bytes) { return block_of(object, bytes, 1); }

static inline locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", NULL); }

static inline FILE *stream_of(const char *text) {
  return fmemopen((void *)text, strlen(text), "r");
}

static bool ends_as_expected(const struct Call *call) {
  static const char *const kinds[] = {"no report", "heap-buffer-overflow", "heap-use-after-free"};
  *blocks_made = 0;
  struct captured child;
  if (fork_captured(&child)) {
    prepare();
    call->make();
    _exit(0);
  }
  await_captured(&child);
  char words[128];
  snprintf(words, sizeof words, "%s in %s", kinds[mistake], call->name);
  if (mistake == NONE ? child.status == 0 : was_stopped(&child, words))
    return true;
  fprintf(stderr, "line %d, block %zu: expected %s, got status %#x and: %.200s\n", call->line,
          mistaken_block, words, child.status, child.errors);
  return false;
}

int main(void) {
  blocks_made =
      mmap(NULL, sizeof *blocks_made, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sink = fopen("/dev/null", "w");
  REQUIRE(call_count > 0 && blocks_made != MAP_FAILED && sink && freopen("/dev/null", "r", stdin));
  REQUIRE(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
  bool passed = true;
  for (const struct Call *call = calls; call < calls + call_count; call++) {
    mistake = NONE;
    passed &= ends_as_expected(call);
    const size_t blocks = *blocks_made;
    for (mistaken_block = 0; mistaken_block < blocks; mistaken_block++)
      for (mistake = SHORT; mistake <= FREED; mistake++)
        passed &= ends_as_expected(call);
  }
  return !passed;
}
