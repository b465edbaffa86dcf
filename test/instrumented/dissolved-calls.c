// Calls that the optimizer would turn into plain stores, out of any interposer's sight.
// DEFINE: %{check} = %t literal 4 && %aborts %t literal 3 2>&1 | FileCheck %s -DCALL=strcpy && \
// DEFINE:   %t append 4 && %aborts %t append 3 2>&1 | FileCheck %s -DCALL=strcat && \
// DEFINE:   %t format 4 && %aborts %t format 3 2>&1 | FileCheck %s -DCALL=sprintf
// RUN: %secheap_cc -fsanitize=secheap -O0 %s -o %t && %{check}
// RUN: %secheap_cc -fsanitize=secheap -O2 %s -o %t && %{check}
// RUN: %secheap_cc -fsanitize=secheap -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 %s -o %t && %{check}
// CHECK: ERROR: SecHeap: heap-buffer-overflow in {{.*}}[[CALL]]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  char *block = calloc(1, strtoul(argv[2], NULL, 10));
  if (strcmp(argv[1], "literal") == 0)
    strcpy(block, "abc");
  else if (strcmp(argv[1], "append") == 0)
    strcat(block, "abc");
  else
    sprintf(block, "abc");
  return strcmp(block, "abc") != 0;
}
