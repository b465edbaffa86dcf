// A state has 32 bits, so far from the end of a huge block the page map understates the room. That
// raises no alarm, and the end is still exact. Only a few pages are touched.
//
// The emulator takes seconds to map each of them.
// UNSUPPORTED: emulator
// RUN: %secheap_cc -fsanitize=secheap -fsanitize-secheap-level=all -O2 %s -o %t
// DEFINE: %{size} =
// DEFINE: %{check} = %t right store %{size} && %t right grown %{size} && %t right shrunk %{size} \
// DEFINE:   && %t right call %{size} && %t right freed %{size} \
// DEFINE:   && %aborts %t wrong store %{size} 2>&1 | FileCheck %s -DSIZE=%{size} \
// DEFINE:   && %aborts %t wrong grown %{size} 2>&1 | FileCheck %s -DSIZE=%{size} \
// DEFINE:   && %aborts %t wrong shrunk %{size} 2>&1 | FileCheck %s -DSIZE=%{size} \
// DEFINE:   && %aborts %t wrong call %{size} 2>&1 | FileCheck %s -DSIZE=%{size} \
// DEFINE:   && %aborts %t wrong freed %{size} 2>&1 | grep 'ERROR: SecHeap: double-free'
//
// REDEFINE: %{size} = 1073741809
// RUN: %{check}
// REDEFINE: %{size} = 2500000001
// RUN: %{check}
// REDEFINE: %{size} = 4400000003
// RUN: %{check}
//
// CHECK: ERROR: SecHeap: heap-buffer-overflow
// CHECK: 1 byte past the end of a [[SIZE]]-byte block

#include "testing.h"

#include <fcntl.h>
#include <stddef.h>

#define OUT_OF_LINE __attribute__((noinline))

// Every access derives from `origin`, however far away it lands.
OUT_OF_LINE static void store_from(char *origin, ptrdiff_t distance) { origin[distance] = 1; }

OUT_OF_LINE static void walk(char *block, size_t size) {
  for (size_t at = 0; at < size; at += 61 * (size_t)MIB) {
    block[at] = 2;
    store_from(block + at, 0);
    store_from(block + at, (ptrdiff_t)(size - 1 - at));
    store_from(block + size - 1, -(ptrdiff_t)(size - 1 - at));
    REQUIRE(OPAQUE(block)[at] == 1);
  }
}

static char *resized(size_t from, size_t to) {
  char *block = allocate(from);
  walk(block, from);
  block = realloc(block, to);
  REQUIRE(block && block[0] == 1);
  return OPAQUE(block);
}

int main(int argc, char **argv) {
  const bool wrong = is_wrong(argv);
  const char *way = argv[2];
  const size_t size = to_size(argv[3]);
  char *block = strcmp(way, "grown") == 0    ? resized(size / 10 * 9, size)
                : strcmp(way, "shrunk") == 0 ? resized(size / 10 * 11, size)
                                             : allocate(size);
  walk(block, size);
  if (strcmp(way, "call") == 0) {
    // The kernel reads none of it.
    REQUIRE(write(open("/dev/null", O_WRONLY), block, size + wrong) > 0);
  } else if (strcmp(way, "freed") == 0) {
    if (wrong)
      free(OPAQUE(block));
    free(block);
  } else {
    store_from(block, (ptrdiff_t)(size - 1 + wrong));
  }
}
