// An opt-out holds after inlining, covers calls that the optimizer makes, and keeps the interposers
// away too. Each overflow stays within its slot.
// DEFINE: %{check} = %t call && %t loop && %aborts %t neither 2>&1 | FileCheck %s
// RUN: %secheap_cc -fsanitize=secheap -O0 %s -o %t && %{check}
// RUN: %secheap_cc -fsanitize=secheap -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 %s -o %t && %{check}
// CHECK: ERROR: SecHeap: heap-buffer-overflow
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNCHECKED __attribute__((disable_sanitizer_instrumentation))

static char *volatile block;
static volatile size_t tooMany = 10;

UNCHECKED static void byCall(char *out, size_t size) { memset(out, 1, size); }

UNCHECKED static void byLoop(char *out, size_t size) {
  for (size_t i = 0; i < size; ++i)
    out[i] = 2;
}

int main(int argc, char **argv) {
  block = malloc(9);
  if (strcmp(argv[1], "call") == 0)
    byCall(block, tooMany);
  else if (strcmp(argv[1], "loop") == 0)
    byLoop(block, tooMany);
  else
    memset(block, 3, tooMany);
  _exit(0);
}
