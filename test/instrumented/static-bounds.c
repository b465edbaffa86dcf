// Stack and global arrays are held to their size, from any offset.
// DEFINE: %{check} = %t stack 2 8 && %aborts %t stack 2 9 2>&1 | FileCheck %s -DKIND=stack && \
// DEFINE:   %t stack 10 0 && %aborts %t stack -1 1 2>&1 | FileCheck %s -DKIND=stack && \
// DEFINE:   %t vla 7 7 && %aborts %t vla 7 8 2>&1 | FileCheck %s -DKIND=stack && \
// DEFINE:   %t global 2 8 && %aborts %t global 2 9 2>&1 | FileCheck %s -DKIND=global && \
// DEFINE:   %t read 2 8 && %aborts %t read 2 9 2>&1 | FileCheck %s -DKIND=global
// RUN: %secheap_cc -fsanitize=secheap -O0 %s -o %t && %{check}
// RUN: %secheap_cc -fsanitize=secheap -O2 %s -o %t && %{check}
// CHECK: ERROR: SecHeap: [[KIND]]-buffer-overflow
#include <stdlib.h>
#include <string.h>

static char global[10];

static void keep(void *pointer) { __asm__ volatile("" : : "r"(pointer) : "memory"); }

int main(int argc, char **argv) {
  long at = strtol(argv[2], NULL, 10);
  size_t size = strtoul(argv[3], NULL, 10);
  keep(global);
  if (strcmp(argv[1], "stack") == 0) {
    char local[10];
    char *place = local + at;
    memset(place, 1, size);
    keep(local);
  } else if (strcmp(argv[1], "vla") == 0) {
    char variable[at];
    memset(variable, 1, size);
    keep(variable);
  } else if (strcmp(argv[1], "global") == 0) {
    memset(global + at, 1, size);
    keep(global);
  } else {
    char large[100];
    memcpy(large, global + at, size);
    keep(large);
  }
  return 0;
}
