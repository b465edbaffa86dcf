// Memory that is not the heap's cannot be freed, and judging the pointer never follows it.
// RUN: %cc %s -o %t
// RUN: %preload %t heap
// RUN: %aborts %preload %t stack 2>&1 | FileCheck %s
// RUN: %aborts %preload %t global 2>&1 | FileCheck %s
// RUN: %aborts %preload %t inaccessible 2>&1 | FileCheck %s
// RUN: %aborts %preload %t near-null 2>&1 | FileCheck %s
// RUN: %aborts %preload %t all-ones 2>&1 | FileCheck %s
// RUN: %aborts %preload %t high-bit 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: invalid-free in free

#include "testing.h"

#include <sys/mman.h>

static _Alignas(16) char global[32];

int main(int argc, char **argv) {
  _Alignas(16) char local[32];
  char *block = allocate(32);
  const struct {
    const char *name;
    void *pointer;
  } places[] = {
      {"heap", block},
      {"stack", local},
      {"global", global},
      {"inaccessible", mmap(NULL, MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)},
      {"near-null", (void *)16},
      {"all-ones", (void *)UINTPTR_MAX},
      // Differs from a live block only in a bit that the page map does not index by.
      {"high-bit", (void *)((uintptr_t)block | (uintptr_t)1 << 54)},
  };
  for (size_t i = 0; i < COUNT_OF(places); i++)
    if (strcmp(argv[1], places[i].name) == 0)
      free(places[i].pointer);
}
