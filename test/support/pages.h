// Helpers for tests that look at guards and mappings.
#pragma once

#include "testing.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

static inline size_t most_mappings(void) {
  FILE *file = fopen("/proc/sys/vm/max_map_count", "r");
  char line[32];
  REQUIRE(file && fgets(line, sizeof line, file));
  fclose(file);
  return to_size(line);
}

// The kernel answers EFAULT where the program itself would get a signal.
static inline bool is_readable(uintptr_t address) {
  const struct timespec no_time = {0, 0};
  return syscall(SYS_futex, address / 4 * 4, FUTEX_WAIT_PRIVATE, 1, &no_time) == 0 ||
         errno != EFAULT;
}

// Whether the runtime makes its guards with madvise.
static inline bool uses_markers(void) {
  enum { GUARD_INSTALL = 102 };
  const char *options = getenv("SECHEAP_OPTIONS");
  void *page = mmap(NULL, page_size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const bool work = madvise(page, page_size(), GUARD_INSTALL) == 0 && !is_readable((uintptr_t)page);
  munmap(page, page_size());
  return work && !(options && strstr(options, "guard_method=mprotect"));
}

static inline int compare_addresses(const void *left, const void *right) {
  const uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
  return (a > b) - (a < b);
}
