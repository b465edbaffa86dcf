// A call is stopped before it has changed a byte beyond the block.
// RUN: %cc %s -o %t
// RUN: %preload %t memset 2>&1 | FileCheck %s
// RUN: %preload %t strcpy 2>&1 | FileCheck %s
// RUN: %preload %t sprintf 2>&1 | FileCheck %s

// CHECK: ERROR: SecHeap: heap-buffer-overflow

#include "Inputs/calls.h"

#include <signal.h>

enum { SIZE = 13 };

static char *block;
static char byte_after;

static void on_abort(int signal) { _exit(block[SIZE] == byte_after ? 0 : 1); }

int main(int argc, char **argv) {
  block = allocate(SIZE);
  byte_after = block[SIZE];
  signal(SIGABRT, on_abort);
  if (strcmp(argv[1], "memset") == 0)
    memset(block, 0, 20);
  else if (strcmp(argv[1], "strcpy") == 0)
    strcpy(block, letters(20));
  else
    sprintf(block, "%s", letters(20));
  return 1;
}
