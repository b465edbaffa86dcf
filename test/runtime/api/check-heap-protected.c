// A program may protect a block that has its pages to itself, as key stores do.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t right
// RUN: env SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts %t wrong 2>&1 | FileCheck %s
// CHECK: ERROR: SecHeap: heap-buffer-overflow in secheap_check_heap

#include "testing.h"

#include <secheap.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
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
