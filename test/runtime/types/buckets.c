// A chunk that held one kind of block never holds another, however it was allocated.
// RUN: %cc %s -o %t %runtime_so -Wl,-rpath,%prefix/lib
// RUN: %t | FileCheck %s --check-prefix=APART
// RUN: env SECHEAP_OPTIONS=profile=strict %t | FileCheck %s --check-prefix=APART
// RUN: env SECHEAP_OPTIONS=type_buckets=0 %t | FileCheck %s --check-prefix=MIXED

// APART: apart
// MIXED: mixed

#include "testing.h"

void *__alloc_token_malloc(size_t size, size_t token);
void *__alloc_token_calloc(size_t count, size_t size, size_t token);
void *__alloc_token_aligned_alloc(size_t alignment, size_t size, size_t token);
void *__alloc_token__Znwm(size_t size, size_t token);
void _ZdlPv(void *block);

enum { COUNT = 200000, SIZE = 40, WAYS = 5 };
static const size_t tokens[] = {(size_t)1 << 63 | 12345, 678, 0}; // Pointers, plain, untyped.

static char *blocks[COUNT];
static uint8_t owners[1 << 22]; // By the low bits of the chunk's number.

static char *make(size_t way, size_t token) {
  if (way == 0)
    return __alloc_token__Znwm(SIZE, token);
  if (way == 1)
    return __alloc_token_calloc(1, SIZE, token);
  if (way == 2)
    return __alloc_token_aligned_alloc(32, SIZE, token);
  char *block = __alloc_token_malloc(way == 3 ? 1 : SIZE, token);
  return realloc(block, SIZE);
}

int main(void) {
  bool mixed = false;
  for (size_t kind = 0; kind < COUNT_OF(tokens); kind++) {
    for (size_t i = 0; i < COUNT; i++) {
      REQUIRE(blocks[i] = make(i % WAYS, tokens[kind]));
      uint8_t *owner = &owners[((uintptr_t)blocks[i] >> 16) % sizeof owners];
      mixed |= *owner != 0 && *owner != kind + 1;
      *owner = kind + 1;
    }
    for (size_t i = 0; i < COUNT; i++)
      (i % WAYS == 0 ? _ZdlPv : free)(blocks[i]);
  }
  puts(mixed ? "mixed" : "apart");
}
