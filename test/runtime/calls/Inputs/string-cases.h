// Runs a table of calls three ways each: with the buffer under test exactly large enough, one
// element short, and freed. The first must pass, and the others be reported in the right words.
#pragma once

#include "children.h"

#include <wchar.h>

enum way { EXACT, SHORT, FREED };
static enum way way;
static volatile size_t generous = 1000, unknown = (size_t)-1 / 8;
static int failures;

__attribute__((noinline)) static void *under_test(const void *contents, size_t bytes, size_t unit) {
  bytes -= way == SHORT ? unit : 0;
  void *volatile block = calloc(bytes, 1);
  if (contents)
    memcpy(block, contents, bytes);
  if (way == FREED)
    free(block);
  return block; // NOLINT(clang-analyzer-unix.Malloc)
}

// The buffer under test: for output, a string, or a string without its terminator.
#define OUT(count) ((char *)under_test(NULL, count, 1))
#define WOUT(count) ((wchar_t *)under_test(NULL, (count) * sizeof(wchar_t), sizeof(wchar_t)))
#define STRING(text) under_test(text, sizeof(text), sizeof *(text))
#define BARE(text) under_test(text, sizeof(text) - sizeof *(text), sizeof *(text))

// Returns true in a child, which is to make the call.
static int starts(const char *function, const char *access, int line) {
  static const char *const kinds[] = {"", "heap-buffer-overflow", "heap-use-after-free"};
  for (way = EXACT; way <= FREED; way++) {
    struct captured child;
    if (fork_captured(&child)) {
      setenv("PATH", "/nonexistent", 1); // No symbolizer is needed.
      return 1;
    }
    await_captured(&child);
    char heading[128];
    snprintf(heading, sizeof heading, "SecHeap: %s in %s\n%s of ", kinds[way], function, access);
    if (way == EXACT ? child.status == 0 && !*child.errors : was_stopped(&child, heading))
      continue;
    fprintf(stderr, "line %d, %s, way %d: status %d\n%s\n", line, function, way, child.status,
            child.errors);
    failures++;
  }
  return 0;
}

// A call that the headers declare pure is made only if its result is used.
#define USE(call)                                                                                  \
  __builtin_choose_expr(IS_VOID(call), call,                                                       \
                        used = (long)__builtin_choose_expr(IS_VOID(call), 0, call))
#define IS_VOID(call) __builtin_types_compatible_p(__typeof__(call), void)
static volatile long used;

#define CASE(access, function, ...)                                                                \
  if (starts(#function, access, __LINE__)) {                                                       \
    USE(function(__VA_ARGS__));                                                                    \
    _exit(0);                                                                                      \
  }
#define READS(...) CASE("READ", __VA_ARGS__)
#define WRITES(...) CASE("WRITE", __VA_ARGS__)
