// A scan faults on nothing.
//
// RUN: %cc %s -o %t
// RUN: %preload SECHEAP_OPTIONS=sweep=1:stats=1 %t 2>&1 | FileCheck %s
// CHECK: sweeps: {{[1-9][0-9]*}} done, 0 failed

#include "testing.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

int main(void) {
  const size_t page = page_size();
  for (size_t size = page; size <= 1024 * page; size *= 32)
    REQUIRE(mprotect(memset(memalign(page, size), 1, size), page, PROT_NONE) == 0);
  const int file = memfd_create("shrinks", 0);
  REQUIRE(ftruncate(file, 4 * (off_t)page) == 0);
  memset(mmap(NULL, 4 * page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), 1, 4 * page);
  REQUIRE(ftruncate(file, 1) == 0);
  for (int round = 0; round < 200000; round++)
    free(memset(allocate(1000), 1, 1000));
  struct rusage used;
  REQUIRE(getrusage(RUSAGE_SELF, &used) == 0 && used.ru_maxrss < 64L * KIB);
}
