// How much memory the process takes.
#pragma once

#include "testing.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

// NOLINTBEGIN(modernize-*): C includes this too.

#define REQUIRE_AT_MOST(value, limit) require_at_most(value, limit, #value, __LINE__)

static inline void require_at_most(size_t value, size_t limit, const char *what, int line) {
  if (value <= limit)
    return;
  fprintf(stderr, "line %d: %s is %zu, over %zu\n", line, what, value, limit);
  _exit(1);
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
