// guard_percent sets the share of guards among a slab's pages.
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=guard_percent=0 %t 0 8
// RUN: %preload %t 5 20
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect %t 5 20
// RUN: %preload SECHEAP_OPTIONS=guard_percent=40 %t 28 52
// RUN: %preload SECHEAP_OPTIONS=guard_percent=40:guard_method=mprotect %t 28 52

#include "testing.h"

#include <sys/syscall.h>

// Few enough blocks that guards made with mprotect have not begun to thin out.
enum { BLOCKS = 14000, SIZE = 100, CHUNK = 64 * KIB };

static uintptr_t chunks[BLOCKS];

static int compare(const void *left, const void *right) {
  uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
  return (a > b) - (a < b);
}

// The kernel answers EFAULT where the program itself would get a signal. libc's write is checked.
static bool is_readable(uintptr_t address, const int pipe_ends[2]) {
  char byte;
  return syscall(SYS_write, pipe_ends[1], address, 1) == 1 && read(pipe_ends[0], &byte, 1) == 1;
}

int main(int argc, char **argv) {
  int pipe_ends[2];
  REQUIRE(pipe(pipe_ends) == 0);
  for (int i = 0; i < BLOCKS; i++)
    chunks[i] = (uintptr_t)allocate(SIZE) / CHUNK * CHUNK;
  qsort(chunks, BLOCKS, sizeof chunks[0], compare);

  size_t pages = 0, guards = 0;
  for (int i = 0; i < BLOCKS; i++) {
    if (i > 0 && chunks[i] == chunks[i - 1])
      continue;
    for (size_t offset = 0; offset < CHUNK; offset += page_size(), pages++)
      guards += !is_readable(chunks[i] + offset, pipe_ends);
  }
  fprintf(stderr, "%zu of %zu pages are guards\n", guards, pages);
  REQUIRE(100 * guards >= to_size(argv[1]) * pages);
  REQUIRE(100 * guards <= to_size(argv[2]) * pages);
}
