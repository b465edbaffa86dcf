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
enum { PAGES = 383, SIZE = 100, SLOT = 112, PAGES_PER_SLAB = 16 };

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
  const size_t page = page_size(), count = PAGES * page / SLOT;
  uintptr_t used[count];
  for (size_t i = 0; i < count; i++)
    used[i] = (uintptr_t)allocate(SIZE) / page;
  qsort(used, count, sizeof used[0], compare);

  size_t pages = 0, guards = 0;
  for (size_t i = 1; i < count; i++) {
    if (used[i] - used[i - 1] > PAGES_PER_SLAB) // The gap between two regions.
      continue;
    for (uintptr_t each = used[i - 1]; each < used[i]; each++, pages++)
      guards += !is_readable(each * page, pipe_ends);
  }
  fprintf(stderr, "%zu of %zu pages are guards\n", guards, pages);
  REQUIRE(100 * guards >= to_size(argv[1]) * pages);
  REQUIRE(100 * guards <= to_size(argv[2]) * pages);
}
