// A limit beyond the block is no error while the bytes that the call touches lie inside it.
// RUN: %cc %s -o %t && %preload %t
// RUN: %cc -DFORTIFIED %s -o %t && %preload %t

#include "Inputs/calls.h"

int main(void) {
  char *block = allocate(8);
  REQUIRE(snprintf(block, OPAQUE(1000), "%d", 1234567) == 7);
  REQUIRE(strcmp(block, "1234567") == 0);

  block[3] = '\0';
  REQUIRE(strcmp(strncat(block, letters(4), OPAQUE(1000)), "123wxyz") == 0);

  // A source needs no terminator if the limit ends the call first.
  char copy[32] = "";
  store_bytes(block, 'x', 8);
  REQUIRE(strcmp(strncpy(copy, block, 8), "xxxxxxxx") == 0);
  REQUIRE(strlen(strncat(copy, block, 8)) == 16);
  REQUIRE(snprintf(copy, sizeof copy, "%.8s", block) == 8);
  free(block);
}
