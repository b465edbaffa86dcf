// A pool that tells SecHeap of its pieces. `pool TEXT` copies TEXT into one of 16 bytes.
#include <secheap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pool {
  char *block;
  size_t size, used;
};

static struct pool pool_create(size_t size) {
  struct pool pool = {malloc(size), size, 0};
  if (!pool.block)
    abort();
  secheap_pool_reserve(pool.block, size);
  return pool;
}

static void *pool_take(struct pool *pool, size_t size) {
  // At least one byte stays between pieces, so that a loop which overruns one meets no other.
  const size_t stride = (size + 16) & ~(size_t)15;
  if (stride < size || stride > pool->size - pool->used)
    abort();
  char *piece = pool->block + pool->used;
  pool->used += stride;
  secheap_pool_take(piece, size);
  return piece;
}

int main(int argc, char **argv) {
  struct pool pool = pool_create(4096);
  char *name = pool_take(&pool, 16);
  strcpy(name, argc > 1 ? argv[1] : ""); // NOLINT(*insecureAPI*): the mistake.
  puts(name);
  secheap_pool_give(name, 16);
  free(pool.block);
}
