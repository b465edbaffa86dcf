// The gaps between a library's segments do not keep a program from locking itself.
// REQUIRES: x86_64
// RUN: %cc %s -DLIBRARY -shared -fPIC -Wl,-z,max-page-size=0x400000 -o %t.so
// RUN: %cc %s %t.so -o %t && %preload %t now && %preload %t on-fault && %preload %t too-much

#include "footprint.h"

#include <errno.h>

enum { NOBODY = 65534, PAGE = 4096 };

char *secret_page(void);

#ifdef LIBRARY

char *secret_page(void) {
  static _Alignas(PAGE) char secret[PAGE];
  return secret;
}

#else

static bool is_locked(char *page) { return madvise(page, PAGE, MADV_DONTNEED) != 0; }

static bool is_resident(char *page) {
  unsigned char state = 0;
  REQUIRE(mincore(page, PAGE, &state) == 0);
  return state % 2 == 1;
}

static char *map(size_t bytes, int protection) {
  char *pages = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(pages != MAP_FAILED);
  return pages;
}

int main(int argc, char **argv) {
  const bool fits = strcmp(argv[1], "too-much") != 0;
  const int mode = strcmp(argv[1], "on-fault") == 0 ? MCL_ONFAULT : 0;
  char *untouched = map(PAGE, PROT_READ | PROT_WRITE);
  char *reserved = map(fits ? PAGE : 8 * MIB, PROT_NONE);
  REQUIRE(mprotect(secret_page(), PAGE, PROT_NONE) == 0);
  if (setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){8 * MIB, 8 * MIB}) != 0 ||
      (geteuid() == 0 && setuid(NOBODY) != 0))
    return 0; // The limit is lower here, or would not bind.
  REQUIRE(measure_footprint().mapped > 12 * MIB);

  const int result = mlockall(MCL_CURRENT | MCL_FUTURE | mode);
  REQUIRE(fits ? result == 0 : result == -1 && errno == ENOMEM);
  REQUIRE(is_resident(untouched) == (fits && mode == 0));
  REQUIRE(is_locked(untouched) == fits);
  REQUIRE(is_locked(reserved) == fits);
  REQUIRE(is_locked(secret_page()) == fits);
  REQUIRE(is_locked(map(PAGE, PROT_READ | PROT_WRITE)) == fits);
}

#endif
