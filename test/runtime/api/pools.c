// A pool's pieces are blocks to secheap_range and to libc's checks, and their block stays a block.
//
// RUN: %cc %s -L%prefix/lib -lsecheap -Wl,-rpath,%prefix/lib -o %t && %t right
// RUN: env SECHEAP_OPTIONS=profile=strict %t right
// RUN: %aborts %t wrong past 2>&1 | grep 'past the end of a 40-byte block'
// RUN: %aborts %t wrong given 2>&1 | grep heap-use-after-free
// RUN: %aborts %t wrong twice 2>&1 | grep 'double-free in secheap_pool_give'
// RUN: %aborts %t wrong canary 2>&1 | grep 'damaged canary'

#include "testing.h"

#include <malloc.h>
#include <secheap.h>

// NOLINTBEGIN(*reserved-identifier)
void __asan_poison_memory_region(const volatile void *start, size_t size);
void __asan_unpoison_memory_region(const volatile void *start, size_t size);
void *__asan_region_is_poisoned(void *start, size_t size);
int __asan_address_is_poisoned(const volatile void *address);
// NOLINTEND(*reserved-identifier)

static size_t live_bytes(void) {
  struct secheap_stats stats;
  secheap_get_stats(&stats, sizeof stats);
  return stats.live_bytes;
}

static void carve(char **argv, char *pool, size_t size) {
  const size_t before = live_bytes();
  secheap_pool_reserve(pool + 16, size - 16);
  secheap_pool_take(pool + 32, 40);
  secheap_pool_take(pool + 72, size - 72);
  REQUIRE(secheap_range(pool) == 16 && secheap_range(pool + 20) == -2);
  REQUIRE(secheap_range(pool + 42) == 30 && secheap_base(pool + 80) == pool + 72);
  REQUIRE(malloc_usable_size(pool) == size && live_bytes() == before);
  memset(pool + 32, 1, 40 + is_wrong_in(argv, "past"));
  store_bytes(pool + size, 1, is_wrong_in(argv, "canary"));
  REQUIRE(secheap_check_heap() == 0);
  secheap_pool_give(pool + 32, 40);
  memset(pool + 32, 1, is_wrong_in(argv, "given"));
  if (is_wrong_in(argv, "twice"))
    secheap_pool_give(pool + 32, 40);
}

// As in ASan, what is unpoisoned side by side is one range.
static void poison(char *pool, size_t size) {
  __asan_poison_memory_region(pool, size);
  __asan_unpoison_memory_region(pool + 8, 8);
  __asan_unpoison_memory_region(pool + 16, 9);
  memset(pool + 8, 1, 17);
  REQUIRE(__asan_region_is_poisoned(pool + 8, 20) == pool + 25);
  REQUIRE(__asan_address_is_poisoned(pool + 7) && !__asan_address_is_poisoned(pool + 8));
}

int main(int argc, char **argv) {
  for (size_t size = 100; size < (size_t)20 * MIB; size = size * 7 + 1) {
    char *pool = allocate(size);
    carve(argv, pool, size);
    pool = realloc(pool, size + 1);
    REQUIRE(secheap_range(pool) == (ptrdiff_t)size + 1 && pool[32] == 1);
    poison(pool, size);
    free(pool);

    const size_t before = live_bytes();
    secheap_heap *heap = secheap_heap_create();
    poison(secheap_heap_malloc(heap, size), size);
    secheap_heap_destroy(heap);
    REQUIRE(live_bytes() == before);
  }
  char array[64];
  __asan_poison_memory_region(array, sizeof array);
  REQUIRE(!__asan_address_is_poisoned(memset(array, 0, sizeof array)));
}
