// A program may protect a block that has its pages to itself, as key stores do.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t right
// RUN: env SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in secheap_check_heap

#include "testing.h"

#include <secheap.h>
#include <sys/mman.h>

// The block is not aligned to a page.
static void protect_whole_pages_of(size_t size) {
  const uintptr_t block = (uintptr_t)allocate(size);
  void *pages = (void *)(block / page_size() * page_size());
  const size_t bytes = block + size - (uintptr_t)pages;
  REQUIRE(mprotect(pages, bytes, PROT_NONE) == 0 && secheap_check_heap() == 0);
  REQUIRE(mprotect(pages, bytes, PROT_READ | PROT_WRITE) == 0);
}

int main(int argc, char **argv) {
  protect_whole_pages_of(20000);
  protect_whole_pages_of(MIB + 100);
  const size_t sizes[] = {100, MIB + 100};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    void *secret = NULL;
    REQUIRE(posix_memalign(&secret, page_size(), sizes[i]) == 0);
    REQUIRE(mprotect(secret, sizes[i], PROT_NONE) == 0);
    REQUIRE(secheap_check_heap() == 0);
    REQUIRE(mprotect(secret, sizes[i], PROT_READ | PROT_WRITE) == 0);
    store_bytes(secret, 'a', sizes[i] + is_wrong(argv));
    REQUIRE(secheap_check_heap() == 0);
  }
}
