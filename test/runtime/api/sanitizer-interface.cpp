// REQUIRES: compiler
// RUN: %clangxx -fno-builtin %s -o %t %runtime_so -Wl,-rpath,%prefix/lib && %t
// RUN: %clangxx -fno-builtin -DLINKED_HOOKS %s -o %t %runtime_a && %t

#include "testing.h"

#include <sanitizer/allocator_interface.h>

static const volatile void *made;
static const volatile void *freed;
static size_t madeSize;

static void onMalloc(const volatile void *block, size_t size) {
  made = block;
  madeSize = size;
}

static void onFree(const volatile void *block) {
  REQUIRE(__sanitizer_get_ownership(block));
  freed = block;
}

#ifdef LINKED_HOOKS
void __sanitizer_malloc_hook(const volatile void *block, size_t size) { onMalloc(block, size); }
void __sanitizer_free_hook(const volatile void *block) { onFree(block); }
#endif

static void checkQueries() {
  const size_t before = __sanitizer_get_current_allocated_bytes();
  char *block = allocate(100);
  REQUIRE(__sanitizer_get_current_allocated_bytes() == before + 100);
  REQUIRE(__sanitizer_get_heap_size() > __sanitizer_get_free_bytes());
  REQUIRE(__sanitizer_get_allocated_size(block) == 100);
  REQUIRE(__sanitizer_get_allocated_size_fast(block) == 100);
  REQUIRE(__sanitizer_get_allocated_begin(block + 99) == block);
  REQUIRE(!__sanitizer_get_allocated_begin(block + 100));
  REQUIRE(!__sanitizer_get_ownership(block + 1) && !__sanitizer_get_ownership(&before));
  free(OPAQUE(block));
  REQUIRE(!__sanitizer_get_ownership(block));
  __sanitizer_purge_allocator();
}

int main() {
  checkQueries();
  for (int i = 0; i < 100; i++) // Fills the queue, which the hooks must then bypass.
    free(allocate(30));
#ifndef LINKED_HOOKS
  REQUIRE(__sanitizer_install_malloc_and_free_hooks(onMalloc, nullptr) == 0);
  REQUIRE(__sanitizer_install_malloc_and_free_hooks(onMalloc, onFree) == 1);
#endif
  char *block = allocate(30);
  REQUIRE(made == block && madeSize == 30);
  char *grown = static_cast<char *>(realloc(OPAQUE(block), 3000));
  REQUIRE(freed == block && made == grown && madeSize == 3000);
  free(OPAQUE(grown));
  REQUIRE(freed == grown);
  char *array = OPAQUE(new char[31]);
  REQUIRE(made == array && madeSize == 31);
  delete[] OPAQUE(array);
  REQUIRE(freed == array);
}
