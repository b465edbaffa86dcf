// A large block ends as near its guard page as its alignment allows, and the bytes before it are no
// part of it. That holds among thousands too, but for a guard in a pack without markers.
// RUN: %cc %s -o %t && %preload %t right
// RUN: %preload SECHEAP_OPTIONS=guard_method=mprotect %t right
// RUN: %aborts %preload %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in memset
// CHECK-NEXT: 1 byte before the start of a 200000-byte block

#include "pages.h"

#include <malloc.h>

enum { LEAST = 140000 };

int main(int argc, char **argv) {
  memset(allocate(200000) - is_wrong(argv), 1, 2);
  const size_t own = uses_markers() ? SIZE_MAX : most_mappings() / 16 - 1;
  for (size_t i = 0; i < 5000; i++) {
    const size_t size = LEAST + i * 7, alignment = (size_t)16 << i % 8;
    const uintptr_t end = (uintptr_t)memalign(alignment, size) + size;
    REQUIRE(end != size && (end - size) % alignment == 0 && is_readable(end - 1));
    uintptr_t guard = (end + alignment - 1) / alignment * alignment;
    while (i >= own && is_readable(guard) && guard < end + 16 * page_size())
      guard += page_size();
    REQUIRE(guard % page_size() == 0 && !is_readable(guard));
  }
}
