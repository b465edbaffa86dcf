// However late a held block is used or freed again, that is what the report says.
//
// RUN: %cc %s -o %t
// DEFINE: %{run} = %preload PATH=/nonexistent SECHEAP_OPTIONS=sweep=1 %t
// RUN: %{run} right free 64 && %{run} right use 3000000 && %{run} right moved 300000
// RUN: %aborts %{run} wrong free 64 2>&1 | FileCheck %s --check-prefix=DOUBLE
// RUN: %aborts %{run} wrong free 3000000 2>&1 | FileCheck %s --check-prefix=DOUBLE
// RUN: %aborts %{run} wrong use 64 2>&1 | FileCheck %s --check-prefix=USE
// RUN: %aborts %{run} wrong use 3000000 2>&1 | FileCheck %s --check-prefix=USE
// RUN: %aborts %{run} wrong moved 300000 2>&1 | FileCheck %s --check-prefix=USE
// DOUBLE: ERROR: SecHeap: double-free in free
// USE: ERROR: SecHeap: heap-use-after-free in memset
//
// RUN: %preload SECHEAP_OPTIONS=sweep=1:backend=shadow /bin/true 2>&1 | FileCheck %s
// CHECK: sweep=1 does not work with backend=shadow, and is off

#include "testing.h"

int main(int argc, char **argv) {
  const size_t size = to_size(argv[3]);
  char *stale = allocate(size);
  char *live = argv[2][0] == 'm' ? realloc(OPAQUE(stale), 10 * size) : allocate(size);
  if (argv[2][0] != 'm')
    free(OPAQUE(stale));
  // More addresses than a large block's usually waits for.
  for (size_t round = 0; round < (size < 1000 ? 300000 : 1000); round++)
    free(allocate(size < 1000 ? size : 3000000));
  for (int i = 0; i < 2000 && size < 1000; i++)
    allocate(size);
  char *used = is_wrong(argv) ? stale : live;
  // NOLINTNEXTLINE(clang-analyzer-*): the mistake under test.
  argv[2][0] == 'f' ? free(used) : (void)memset(used, 1, 8);
}
